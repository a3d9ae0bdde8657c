// Ticking predictors or constructs, and acting on them from the keyboard.

import { isTyping } from "./site.js";

let lastTicked = null;

document.addEventListener("click", ({ target, shiftKey }) => {
  if (!target.matches("[data-ticks] [type=checkbox]")) return;
  const boxes = [...target.form.querySelectorAll("[type=checkbox][name]")];
  const ends = [boxes.indexOf(lastTicked), boxes.indexOf(target)].sort((a, b) => a - b);
  if (shiftKey && ends[0] >= 0) for (const box of boxes.slice(ends[0], ends[1] + 1)) box.checked = target.checked;
  lastTicked = target;
});

// The first ticked name is offered for a merge, selected so that typing replaces it.
document.addEventListener("focusin", ({ target }) => {
  if (!target.matches("[data-ticks] [name=name]") || target.value) return;
  target.value = target.form.querySelector("[name=predictors]:checked")?.labels[0].textContent ?? "";
  target.select();
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target.matches(".predictor-search")) setTimeout(() => target.blur());
  if (key === "Enter" && target.matches("[data-focus]") && !event.isComposing) {
    event.preventDefault();
    target.nextElementSibling.click();
  }
  const box = !isTyping(event) && [...document.querySelectorAll("[data-focus]")].find((each) => each.dataset.focus === key);
  if (!box) return;
  event.preventDefault();
  box.focus();
});
