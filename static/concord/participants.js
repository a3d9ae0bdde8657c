// Reads a participant file as soon as it is chosen, and brings each step's outcome into view.

const form = document.getElementById("participants");
const file = document.getElementById("participants-file");

file.addEventListener("change", () => {
  const limit = Number(file.dataset.limit);
  const isLarge = file.files[0]?.size > limit;
  file.setCustomValidity(isLarge ? `This file is over ${limit / 1e6} MB. Delete the columns that are not needed.` : "");
  form.requestSubmit();
});

// A browser gives no event for the same file chosen again, and will not send one that has been saved since.
file.addEventListener("click", () => (file.value = ""));

form.addEventListener("htmx:afterSettle", () => {
  const open = form.querySelector("[aria-invalid=true], .participants-open input");
  const result = document.getElementById("participants-result");
  if (!result.querySelector("[role=alert], table")) return (open ?? form.querySelector("select"))?.focus();
  result.focus({ preventScroll: true });
  result.scrollIntoView();
});
