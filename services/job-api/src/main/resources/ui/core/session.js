/** Who is signed in. Every change of token loads the UI anew, which ends each cache, draft, log and terminal. */
import { ApiError, get, hasTokenChanged, keepToken, put, token } from './api.js';

/** @typedef {{Name: string, Type: string, Policies: string[] | null, ExpirationTime: string | null}} Token */

/** This key tells the next document why the token was dropped. */
const ENDED = 'caravan.token-ended';

/**
 * `acls` is null until the server has said. `self` is the token's own record.
 * @type {{acls: boolean | null, self: Token | null, ending: boolean}}
 */
export const session = { acls: null, self: null, ending: false };

/** Follows a change of token in another tab, or one made while this document lay in the browser's history. */
export function watchToken() {
  for (const event of ['storage', 'pageshow']) addEventListener(event, () => hasTokenChanged() && restart());
}

/** @param {string | null} oneTimeToken from `nomad ui -authenticate` */
export async function restoreSession(oneTimeToken) {
  if (oneTimeToken) {
    const exchanged = await put('acl/token/onetime/exchange', { OneTimeSecretID: oneTimeToken });
    keepToken(exchanged.Token.SecretID);
    await restart();
  }
  await checkToken();
  if (sessionStorage.getItem(ENDED)) {
    sessionStorage.removeItem(ENDED);
    throw new ApiError(403, 'the saved token has expired or was deleted.');
  }
}

/** Signs out if the server no longer knows the token. */
export async function checkToken() {
  try {
    const self = await get('acl/token/self');
    session.acls = self.AccessorID !== 'acls-disabled';
    session.self = session.acls && self.AccessorID !== 'anonymous' ? self : null;
  } catch (error) {
    if (error.status !== 403) return;
    session.acls = true;
    if (token() && !hasTokenChanged()) {
      sessionStorage.setItem(ENDED, 'true');
      await signOut();
    }
  }
}

/**
 * Keeps the token only if the server knows it.
 * @param {string} secret
 * @param {string} next the address to go on to
 */
export async function signIn(secret, next) {
  if (!/^[!-~]+$/.test(secret)) throw new ApiError(400, 'A token has no spaces, and only plain characters.');
  await get('acl/token/self', {}, { secret });
  keepToken(secret);
  history.replaceState(null, '', next);
  await restart();
}

export function signOut() {
  keepToken('');
  return restart();
}

/** Never settles, since the document ends. It is hidden first, because loading may be slow. */
function restart() {
  session.ending = true;
  document.body.style.display = 'none';
  document.title = 'Caravan';
  location.reload();
  return new Promise(() => {});
}
