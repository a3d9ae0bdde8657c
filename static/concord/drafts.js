// What the server has not confirmed yet, kept in the browser so that it outlives the tab. It may be blind, so it is
// encrypted with a key that only its author's pages carry. Browsers offer encryption only over HTTPS and on localhost,
// and elsewhere nothing is kept.

const PREFIX = `draft:${document.body.dataset.user}:`;
const IV_LENGTH = 12;
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const secret = bytesOf(document.querySelector("meta[name=draft-key]").content);
const key = crypto.subtle?.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"]);
let writing = Promise.resolve();

/** Storage that is full or blocked must not stop the save itself. */
function inTurn(write) {
  if (key) writing = writing.then(write).catch(console.warn);
}

export function keep(name, value) {
  const plain = new TextEncoder().encode(JSON.stringify(value));
  inTurn(async () => {
    const iv = crypto.getRandomValues(new Uint8Array(IV_LENGTH));
    const sealed = new Uint8Array(await crypto.subtle.encrypt({ name: "AES-GCM", iv }, await key, plain));
    localStorage.setItem(PREFIX + name, btoa(Array.from([...iv, ...sealed], (byte) => String.fromCharCode(byte)).join("")));
  });
}

export function drop(name) {
  inTurn(() => localStorage.removeItem(PREFIX + name));
}

/** This person's drafts whose names start so, as [name, value], in the order of their names. */
export async function kept(start) {
  const drafts = [];
  for (const name of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX + start)).sort()) {
    try {
      const bytes = bytesOf(localStorage.getItem(name));
      const plain = await crypto.subtle.decrypt({ name: "AES-GCM", iv: bytes.slice(0, IV_LENGTH) }, await key, bytes.slice(IV_LENGTH));
      drafts.push([name.slice(PREFIX.length), JSON.parse(new TextDecoder().decode(plain))]);
    } catch {
      localStorage.removeItem(name); // It is from another installation at this address, or another tab has just sent it.
    }
  }
  return drafts;
}
