"use strict";
// A link opens what it leads to, and every fold around that.
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target) return;
  for (let fold = target; (fold = fold.closest("details")); fold = fold.parentElement) fold.open = true;
  target.scrollIntoView();
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();

// Two lists of cards lead to the answer for that pair, and show whose answer is open.
const pairPicker = document.getElementById("pair-picker");
if (pairPicker) {
  const lists = [...pairPicker.elements];
  const picked = () => `#pair-${lists.map((list) => list.value).sort().join("--")}`;
  const follow = () => {
    if (location.hash === picked() || !location.hash.startsWith("#pair-")) return;
    location.hash.slice("#pair-".length).split("--").forEach((card, at) => lists[at] && (lists[at].value = card));
  };
  pairPicker.addEventListener("change", () => {
    if (lists.every((list) => list.value)) location.hash = picked();
  });
  addEventListener("hashchange", follow);
  follow();
  pairPicker.hidden = false;
}
