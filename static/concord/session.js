// Whose page this is. Each sign-in changes the CSRF token, and a page takes the new one only if the same person signed
// in. So the server refuses whatever is sent from one person's page under another's session.

const { user, session } = document.body.dataset;
const tokenBoxes = () => document.querySelectorAll("[name=csrfmiddlewaretoken]");
const cookie = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1];
let knownCookie = cookie();

export const UNREACHABLE = "Concord cannot be reached.";
export const isSignedInPage = Boolean(user);
export const csrfToken = () => tokenBoxes()[0]?.value ?? "";
export const hasTokenChanged = () => isSignedInPage && cookie() !== knownCookie;

/** Why this page cannot save just now, or "" if it can. In that case it has the present token. */
export async function obstacle() {
  const response = await fetch(session, { redirect: "manual", signal: AbortSignal.timeout(10_000) }).catch(() => null);
  if (response?.type === "opaqueredirect") return "You are signed out. Keep this open, and sign in from another tab.";
  const reply = response?.ok && (await response.json().catch(() => null));
  if (!reply) return UNREACHABLE;
  if (String(reply.user) !== user) return "Somebody else is signed in. Keep this open, and sign in from another tab.";
  for (const box of tokenBoxes()) box.value = reply.token;
  knownCookie = cookie();
  return "";
}

/** Resolves when it is time for another try. */
export const pauseAfter = (failures) => new Promise((resume) => setTimeout(resume, Math.min(500 * 2 ** failures, 5000)));
