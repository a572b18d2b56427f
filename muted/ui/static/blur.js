// The switch that blurs: what it hides, and revealing that by pointer or keyboard.
(() => {
  // Any shaded word or target may be an insult, whether or not it made a span.
  const SENSITIVE = `.mu-sensitive, :is(.mu-text, .mu-pairs) .mu-target,
    .mu-text :is(.mu-heat1, .mu-heat2, .mu-heat3, .mu-heat4)`;
  const BOXES = "textarea, #allowed input";
  const KEY = "muted-blur";
  const toggle = () => document.querySelector("#blur input");

  // A browser may forbid storage in an embedded page.
  const stored = (action) => {
    try {
      return action(localStorage);
    } catch {
      return null;
    }
  };

  // Writes only what differs, since each write wakes the observer below.
  const set = (element, name, value) => {
    if (element.getAttribute(name) === value) return;
    value === null ? element.removeAttribute(name) : element.setAttribute(name, value);
  };

  const refresh = () => {
    const box = toggle();
    if (box && !box.dataset.restored) {
      box.dataset.restored = "yes";
      box.checked = stored((storage) => storage.getItem(KEY)) === "true";
    }
    for (const element of document.querySelectorAll(SENSITIVE)) {
      if (element.parentElement.closest(SENSITIVE)) continue;
      const revealed = element.hasAttribute("data-revealed");
      const blurred = box?.checked && !revealed;
      set(element, "data-blurred", blurred ? "" : null);
      set(element, "role", blurred ? "button" : null);
      set(element, "aria-label", blurred ? "Blurred words. Press to show them." : null);
      // Words revealed from the keyboard keep the focus, so that Tab goes on from there.
      set(element, "tabindex", blurred ? "0" : revealed ? "-1" : null);
    }
    for (const area of document.querySelectorAll("textarea")) set(area, "dir", "auto");
  };

  const reveal = (event) => {
    const element = event.target.closest?.("[data-blurred]");
    if (!element) return;
    event.preventDefault();
    set(element, "data-revealed", "");
    refresh();
  };

  // A box shows its text to someone who clicks or types in it, and not to someone who tabs through.
  const showBox = (shown) => (event) => event.target.matches?.(BOXES) && set(event.target, "data-revealed", shown);
  document.addEventListener("pointerdown", showBox(""));
  document.addEventListener("beforeinput", (event) => event.inputType === "insertFromPaste" || showBox("")(event));
  document.addEventListener("focusout", showBox(null));

  document.addEventListener("click", reveal);
  document.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && reveal(event));
  document.addEventListener("change", (event) => {
    if (event.target !== toggle()) return;
    stored((storage) => storage.setItem(KEY, event.target.checked));
    for (const element of document.querySelectorAll("[data-revealed]")) set(element, "data-revealed", null);
    refresh();
  });
  // An observer runs before the browser paints, so new words are never seen unblurred.
  const watched = { subtree: true, childList: true, attributeFilter: ["dir"] };
  new MutationObserver(refresh).observe(document.documentElement, watched);
  refresh();
})();
