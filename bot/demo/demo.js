// What the preview's page lacks for live play.

import "./seat.js";
import "./typing.js";

document.title = "Scramble demo";
document.querySelector(".preview-brand strong").textContent = "Scramble";
document.querySelector(".preview-brand small").textContent = "demo, on SimCord";

// The status line reports every action. Show it only when something has gone wrong.
const status = document.getElementById("action-status");
new MutationObserver(() => {
  const trouble = /not completed|uncertain|interrupted|unavailable|ended/.test(status.textContent);
  status.classList.toggle("trouble", trouble);
}).observe(status, { childList: true });

// The preview words a countdown once. Discord keeps it running.
const relative = new Intl.RelativeTimeFormat("en-GB", { numeric: "auto" });
const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
setInterval(() => {
  for (const time of document.querySelectorAll("time[datetime]")) {
    if (!/^(in |now$|tomorrow$|yesterday$|next |last )| ago$/.test(time.textContent)) continue;
    const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
    const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? units.at(-1);
    const text = relative.format(Math.round(seconds / size), unit);
    if (time.textContent !== text) time.textContent = text;
  }
}, 250);

// Keep the newest message in view, unless the player has scrolled up since they last did something.
const timeline = document.getElementById("channel-timeline");
const messages = document.getElementById("channel-message-list");
let following = true;
let newest;
const gap = () => timeline.scrollHeight - timeline.scrollTop - timeline.clientHeight;
for (const name of ["submit", "change", "keydown", "click"]) {
  document.addEventListener(name, (event) => {
    if (event.target.closest("form, select, .component-button")) following = true;
  }, true);
}
let scrolledTo = 0;
timeline.addEventListener("scroll", () => {
  if (gap() < 40) following = true;
  else if (timeline.scrollTop < scrolledTo) following = false;
  scrolledTo = timeline.scrollTop;
});
new MutationObserver(() => {
  const last = messages.lastElementChild;
  if (following && last !== newest) timeline.scrollTop = timeline.scrollHeight;
  newest = last;
}).observe(messages, { childList: true });
// A picture arrives after its message, and makes it taller.
new ResizeObserver(() => {
  if (following) timeline.scrollTop = timeline.scrollHeight;
}).observe(messages);
