import { h } from '../core/dom.js';
import { param } from '../core/location.js';
import { checkToken, session, signIn, signOut } from '../core/session.js';
import { field } from '../widgets/actions.js';
import { card, facts, heading, tag, when } from '../widgets/basics.js';
import { empty, notice } from '../widgets/states.js';

/** @param {import('../core/stage.js').Visit} visit */
export default function signInPage({ redraw }) {
  let problem = '';

  async function submit(event) {
    event.preventDefault();
    try {
      const next = param('next').startsWith('/ui/') ? param('next') : '/ui/jobs';
      await signIn(String(new FormData(event.target).get('token')).trim(), next);
    } catch (error) {
      problem = error.status === 403 ? 'The cluster does not know this token, or it has expired.' : error.message;
      redraw();
    }
  }

  const form = () =>
    h(
      'form.stack',
      { onsubmit: submit },
      field(
        'Secret ID',
        h('input', { name: 'token', type: 'password', autocomplete: 'off', required: true, autofocus: true }),
        ['As ', h('code', 'caravan acl create-token'), ' printed it. This browser keeps it until you sign out.'],
      ),
      problem && notice('bad', problem),
      h('div', h('button.primary', 'Sign in')),
    );

  return {
    title: 'Sign in',
    load: () => session.acls === null && checkToken(),
    view: () =>
      session.acls
        ? h(
            'div.stack.narrow',
            heading({ title: session.self ? 'Your token' : 'Sign in' }),
            session.self && card('Signed in', describe(session.self), h('button', { onclick: signOut }, 'Sign out')),
            card(session.self && 'Use another token', form()),
          )
        : empty('user', 'No token is needed', 'This cluster runs without ACLs, so whoever reaches it may do anything.'),
  };
}

function describe({ Name, Type, Policies, ExpirationTime }) {
  return facts([
    ['Name', Name],
    ['Type', Type],
    ['Policies', Policies?.length > 0 && h('span.row.wrap', Policies.map(tag))],
    ['Expires', when(ExpirationTime) ?? 'never'],
  ]);
}
