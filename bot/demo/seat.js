// Opens the page at its bare address, and keeps a tab's seat over a reload. It runs before the preview's script.

// The preview reads its key from the address. One that is there may be from an earlier run on this port.
const key = document.querySelector('meta[name="demo-key"]')?.content;
if (key) history.replaceState(null, "", `#${key}`);

const SEAT = `seat${location.hash}`;
document.getElementById("viewer-picker").addEventListener("change", ({ target }) => {
  sessionStorage.setItem(SEAT, target.value);
});

// The preview's first request names no seat. Changing seats afterwards would show the teacher's view first.
const plainFetch = window.fetch;
window.fetch = (address, request) => {
  if (address !== "/api/pages") return plainFetch(address, request);
  return plainFetch(address, { ...request, body: JSON.stringify({ viewer_id: sessionStorage.getItem(SEAT) }) });
};
