// The API, for one episode. The token travels in a header, and <img> and <video> use a pass instead.

const ROOT = new URL("v1/", location.href);

export class Refusal extends Error {
  /** `status` is 0 if nothing answered. */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

const given = (fields) => Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);

export class Gateway {
  #token;

  /** `ids` is {series, episode}, either of which may be null. */
  constructor(token, ids) {
    this.#token = token;
    this.ids = ids;
  }

  url(route, query = {}) {
    return `${new URL(route, ROOT)}?${new URLSearchParams(given({ ...this.ids, ...query }))}`;
  }

  pictureUrl(key) {
    return this.url("media/picture.jpg", { key });
  }

  get(route, query) {
    return this.#send(this.url(route, query));
  }

  async json(route, query) {
    return (await this.get(route, query)).json();
  }

  renewPass() {
    return this.#send(new URL("media/pass", ROOT), { method: "POST" });
  }

  async correct(edit) {
    const body = JSON.stringify({ ...this.ids, ...edit });
    const headers = { "Content-Type": "application/json" };
    return (await this.#send(new URL("corrections", ROOT), { method: "POST", body, headers })).json();
  }

  async #send(url, { headers, ...request } = {}) {
    // A header is bytes, and the gateway compares them with the token's UTF-8.
    const Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(this.#token))}`;
    const answer = await fetch(url, {
      ...request,
      cache: "no-store",
      headers: { ...headers, Authorization },
    }).catch(() => {
      throw new Refusal(0, "castlist does not answer");
    });
    if (answer.ok) return answer;
    const problem = await answer.json().catch(() => ({})); // a proxy's errors are not JSON
    const detail = answer.status === 401 ? "the token is not the right one" : problem.detail;
    throw new Refusal(answer.status, detail ?? `the answer was ${answer.status}`);
  }
}
