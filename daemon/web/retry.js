// A browser drops what it is fetching when the network changes, as it does while a kiosk boots.
// Without its scripts the page would stay blank, with nobody there to reload it.

addEventListener(
  "error",
  (event) => event.target.matches?.("script, link[rel=stylesheet]") && setTimeout(() => location.reload(), 3000),
  true,
);
