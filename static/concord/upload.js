// A drop zone sends its files as soon as they are chosen or dropped anywhere on the page.

import { warn } from "./site.js";

const zone = document.querySelector(".dropzone");
const input = zone?.querySelector("[type=file]");
const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

/** The server refuses these too, but a browser that is still sending shows that as a broken connection. */
function refusal(files) {
  const { fileLimit, limit, most } = zone.dataset;
  const large = files.find((file) => file.size > fileLimit);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  if (large) return `${large.name} has ${megabytes(large.size)}, and a file can have ${megabytes(fileLimit)}.`;
  if (total > limit) return `These have ${megabytes(total)}, and one upload can have ${megabytes(limit)}. Send them in parts.`;
  if (files.length > most) return `One upload can have ${most} files. Send them in parts.`;
}

function send() {
  const files = [...input.files];
  if (!files.length) return;
  const message = refusal(files);
  if (message) {
    zone.reset();
    return warn(message);
  }
  zone.querySelector("[role=status]").textContent = `Uploading ${files.length} file${files.length > 1 ? "s" : ""}…`;
  zone.submit();
}

if (zone) {
  input.addEventListener("change", send);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("is-over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("is-over"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    zone.classList.remove("is-over");
    input.files = event.dataTransfer.files;
    send();
  });
}
