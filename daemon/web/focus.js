// When the focused element goes, the focus moves to what held it, and not to the top of the page.

/** The element that had the focus last, and its ancestors. */
let trail = [];

const canHold = (element) => element.isConnected && !element.disabled && !element.closest("[inert]") && element.getClientRects().length > 0;

function restore() {
  const active = document.activeElement;
  if (!trail.length || (active !== document.body && canHold(active)) || document.querySelector("dialog:modal")) return;
  // Not a neighbour, on which a second key press would act.
  const heir = trail.find(canHold);
  if (heir && heir.tabIndex < 0) heir.tabIndex = -1;
  heir?.focus({ preventScroll: true });
}

export function keepFocus() {
  addEventListener("focusin", (event) => {
    // A dialog gives the focus back to its opener, which may have gone by then.
    if (!event.target.closest("dialog")) trail = event.composedPath().filter((each) => each instanceof HTMLElement && !each.contains(document.body));
  });
  addEventListener("pointerdown", ({ target }) => {
    if (!target.closest("dialog") && !trail[0]?.contains(target)) trail = [];
  });
  new MutationObserver(restore).observe(document.body, { subtree: true, childList: true, attributeFilter: ["class", "disabled", "hidden", "inert", "open"] });
}
