// Commands typed as in Discord and the manual: `/scramble start mode:swap rounds:5`.
// The preview takes options only from its menus, so this works those menus as a player would.

const form = document.getElementById("channel-composer");
const composer = document.getElementById("channel-composer-input");
const notice = Object.assign(document.createElement("p"), { id: "command-notice", role: "alert" });
form.before(notice);

const MENTIONS = ["user", "channel", "role", "mentionable"];
const LOOKUP_MS = 3000;
const SLOWEST_ACTION_MS = 90_000;

let commands = null;
let working = false; // The events that this script causes are not the player's.
let running = false;
let named = null; // The option that was last opened by typing its name.
let inMenu = false; // The player has gone into a menu with the arrow keys.

const all = (selector) => [...form.querySelectorAll(selector)];
const fieldOf = ({ name }) => form.querySelector(`.command-option-input[data-option="${name}"]`);
const fileButtonOf = ({ name }) => form.querySelector(`.command-file-choose[data-option="${name}"]`);
const draft = () => window.simcordPreview.commandPicker.draft;
const chosenCommand = () => commands?.find(({ invocation }) => invocation === draft()?.invocation);
const same = (one, other) => String(one).toLowerCase() === String(other).toLowerCase();
const suggestionFor = (text) => all(".command-suggestion").find((item) => (
  same(item.dataset.value, text) || same(item.querySelector(".command-suggestion-label").textContent, text)
));

async function until(look, milliseconds) {
  const deadline = Date.now() + milliseconds;
  while (!look() && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 25));
  return look();
}

const idle = () => until(() => window.simcordPreview.ready, SLOWEST_ACTION_MS);

async function loadCommands() {
  if (commands) return;
  await until(() => window.simcordPreview?.contextId, SLOWEST_ACTION_MS);
  const headers = { "X-Simcord-Capability": location.hash.slice(1), "X-Simcord-Context": window.simcordPreview.contextId };
  commands = (await (await fetch("/api/commands", { headers })).json()).entries;
}

function quietly(work) {
  const before = working;
  working = true;
  try { return work(); } finally { working = before; }
}

function write(field, text) {
  field.value = text;
  quietly(() => field.dispatchEvent(new Event("input", { bubbles: true })));
}

// The text before the first `name:`, and each option with its value. A name counts once, so a value may hold it.
function split(text, options) {
  const parts = [[null, ""]];
  for (const piece of text.split(/(?<=^|\s)([\w-]+:)/)) {
    const option = options.find(({ name }) => same(`${name}:`, piece));
    if (option && !parts.some(([taken]) => taken === option)) parts.push([option, ""]);
    else parts.at(-1)[1] += piece;
  }
  return [parts[0][1].trim(), parts.slice(1)];
}

function fill(values) {
  quietly(() => {
    for (const [option, text] of values) {
      if (!form.querySelector(`.command-pill[data-option="${option.name}"]`)) {
        form.querySelector(".command-ghost").click();
        suggestionFor(option.name).click();
      }
      const field = fieldOf(option);
      field?.focus();
      // The last value may still be growing, and then its final space matters.
      if (field) write(field, option === values.at(-1)[0] ? text.trimStart() : text.trim());
      named = option.name;
    }
    // A file cannot be typed, so its button takes the next Enter.
    const fileButton = values.map(([option]) => fileButtonOf(option)).find(Boolean);
    if (fileButton) {
      form.querySelector(".command-chip").click(); // leaves the last field, and so ends its suggestions
      fileButton.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
      fileButton.focus();
    }
  });
}

// The command that the composer's text starts with, and what follows it.
function typedCommand() {
  for (const command of commands ?? []) {
    const found = new RegExp(`^\\s*/${command.invocation.replaceAll(" ", "\\s+")}(?:\\s+(.*))?$`, "is").exec(composer.value);
    if (found) return { command, rest: found[1] ?? "" };
  }
  return null;
}

// Turn the composer's text into a command with fields. As in Discord, unnamed text is the first required option.
function takeText({ finished }) {
  const { command, rest } = typedCommand() ?? {};
  if (!command) return;
  const [unnamed, values] = split(rest.replaceAll("\n", " "), command.options);
  if (!finished && !values.length) return;
  if (unnamed) {
    const first = command.options.find((option) => option.required && !values.some(([taken]) => taken === option));
    if (!first) {
      const names = command.options.map(({ name }) => `${name}:`).join(" ");
      notice.textContent = `“${unnamed}” is not an option of /${command.invocation}. It takes ${names || "none"}`;
      return;
    }
    values.unshift([first, unnamed]);
  }
  const text = composer.value;
  write(composer, `/${command.invocation}`);
  const entry = all(".command-entry").find((item) => item.querySelector("strong").textContent === composer.value);
  if (!entry) return write(composer, text);
  quietly(() => entry.click());
  fill(values);
}

// `name:` typed into a field starts that option.
function takeField(field) {
  const filled = draft().options.filter(({ present }) => present).map(({ name }) => name);
  const own = field.dataset.option;
  const isOwnName = own !== named && field.value.trimStart().toLowerCase().startsWith(`${own}:`);
  const open = chosenCommand()?.options.filter(({ name }) => (name === own ? isOwnName : !filled.includes(name)));
  const [text, values] = split(field.value, open ?? []);
  if (!values.length) return;
  write(field, text);
  fill(values);
}

// Make each field hold what the preview accepts: no outer spaces, a choice's value, a member found by name.
async function settleFields() {
  for (const option of chosenCommand()?.options ?? []) {
    const field = fieldOf(option);
    if (!field?.value) continue;
    const text = field.value.trim();
    if (MENTIONS.includes(option.type) && !/^\d+$/.test(text)) {
      const name = text.replace(/^[@#]/, "");
      quietly(() => field.focus());
      write(field, name);
      const found = await until(() => suggestionFor(name), LOOKUP_MS);
      quietly(() => found?.click());
    } else {
      const choice = option.choices?.find(({ name, value }) => same(name, text) || same(value, text));
      const value = String(choice?.value ?? text);
      if (value !== field.value) write(field, value);
    }
  }
}

async function run() {
  if (running) return;
  running = true;
  try {
    await loadCommands();
    await idle();
    if (!draft()) {
      const isCommand = typedCommand();
      takeText({ finished: true });
      if (isCommand && (!draft() || document.activeElement.matches(".command-file-choose"))) return;
    }
    await settleFields();
    await idle(); // The preview drops a command that comes while it is fetching suggestions.
    quietly(() => {
      form.querySelector(".command-chip")?.focus();
      form.requestSubmit();
    });
  } finally {
    running = false;
  }
  await idle();
  if (document.activeElement === document.body) composer.focus();
}

// Enter runs the command, unless it means a button, or a suggestion that was gone to or that finishes the text.
function enterPicks(target) {
  const menu = form.querySelector(".command-popup:not([hidden]) [aria-selected=true]");
  if (target === composer) return menu && (inMenu || !typedCommand() || typedCommand().command.options.length);
  if (target.matches(".command-chip")) return menu && inMenu;
  if (target.matches(".command-file-choose")) {
    return !draft().options.find(({ name }) => name === target.dataset.option).present;
  }
  if (!target.matches(".command-option-input")) return true;
  const text = target.value.trim();
  return menu && (inMenu || !text || (target.dataset.option !== named && !suggestionFor(text)));
}

// A command without required options leaves the focus on its name, which is a button and takes no text.
function typeAfterName(text) {
  let field = all(".command-option-input").at(-1);
  if (!field) {
    form.querySelector(".command-context-close").click();
    field = composer;
  }
  field.focus();
  field.value += ` ${text.trimStart()}`;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function listen(name, handle) {
  form.addEventListener(name, (event) => { if (!working) handle(event); }, true);
}

function takeOver(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const isEditing = () => composer.dataset.controlKey?.startsWith("edit:");
const holdsCommand = () => !isEditing() && (!composer.isConnected || composer.value.trimStart().startsWith("/"));

listen("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && !event.shiftKey && !event.isComposing && holdsCommand() && !enterPicks(target)) {
    takeOver(event);
    run();
  } else if (key.length === 1 && !event.ctrlKey && !event.metaKey && target.matches(".command-chip")) {
    takeOver(event);
    typeAfterName(key);
  }
  inMenu = key === "ArrowDown" || key === "ArrowUp";
});

listen("submit", (event) => {
  if (!holdsCommand()) return;
  takeOver(event);
  setTimeout(run); // A form ignores a request to submit it until this event is over.
});

document.addEventListener("paste", (event) => {
  if (!document.activeElement.matches(".command-chip")) return;
  takeOver(event);
  typeAfterName(event.clipboardData.getData("text"));
});

// These two follow the preview's own listeners.
form.addEventListener("input", ({ target }) => {
  if (working) return;
  notice.textContent = "";
  if (target === composer) {
    named = null;
    if (holdsCommand()) takeText({ finished: false });
  } else if (target.matches(".command-option-input")) takeField(target);
});

// The preview asks for suggestions only when a field changes.
form.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".command-option-input") || target.value || target.readOnly) return;
  if (chosenCommand()?.options.find(({ name }) => name === target.dataset.option)?.autocomplete) write(target, "");
});

loadCommands();
