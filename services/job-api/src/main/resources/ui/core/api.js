/**
 * Requests to `/v1`.
 *
 * @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Params empty ones are left out
 */

const TOKEN = 'caravan.token';

/** A refusal in the server's own words. Status 0 means that no answer came. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const storedToken = () => localStorage.getItem(TOKEN) ?? '';

/** A document reads under one token for all its life, so nothing that it holds can be shown to another. */
const ownToken = storedToken();

export const token = () => ownToken;

/** True once this or another tab has signed in or out since this document was loaded. */
export const hasTokenChanged = () => storedToken() !== ownToken;

/** @param {string} secret empty to forget it */
export function keepToken(secret) {
  if (secret) localStorage.setItem(TOKEN, secret);
  else localStorage.removeItem(TOKEN);
}

/** A template tag that escapes each value as one segment: path`job/${id}/plan`. */
export const path = (texts, ...values) => String.raw({ raw: texts }, ...values.map(encodeURIComponent));

/** @param {Params} params */
export function queryString(params) {
  const pairs = Object.entries(params).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const given = pairs.filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(given.map((pair) => pair.map(String))).toString();
  return text && `?${text}`;
}

/**
 * @param {string} route below `/v1/`
 * @param {Params} params
 * @param {{method?: string, body?: object | string, signal?: AbortSignal, secret?: string}} options
 * @returns {Promise<Response>} only a successful one
 */
export async function request(route, params = {}, { method, body, signal, secret = token() } = {}) {
  const response = await fetch(`/v1/${route}${queryString(params)}`, {
    method,
    signal,
    cache: 'no-store',
    body: typeof body === 'object' ? JSON.stringify(body) : body,
    headers: secret ? { 'X-Nomad-Token': secret } : {},
  }).catch((error) => {
    throw signal?.aborted ? error : new ApiError(0, 'The server does not answer.');
  });
  if (!response.ok) throw new ApiError(response.status, (await response.text()) || `Error ${response.status}`);
  return response;
}

async function json(response) {
  return JSON.parse((await (await response).text()) || 'null');
}

/**
 * @param {string} route
 * @param {Params} [params]
 * @param {{signal?: AbortSignal, secret?: string}} [options]
 */
export const get = (route, params, options) => json(request(route, params, options));

/**
 * @param {string} route
 * @param {object | string} body
 * @param {Params} [params]
 */
export const put = (route, body, params) => json(request(route, params, { method: 'PUT', body }));

/**
 * @param {string} route
 * @param {Params} [params]
 */
export const remove = (route, params) => json(request(route, params, { method: 'DELETE' }));

/** For a part that a page can do without: null if it is absent, or if the token may not read it. */
export function optional(reply) {
  return reply.catch((error) => {
    if (error.status === 403 || error.status === 404) return null;
    throw error;
  });
}
