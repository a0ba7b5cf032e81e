// How numbers, times and the daemon's labels are written.

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** `zero_logits` as "zero logits". */
export const spaced = (label) => label.replaceAll("_", " ");

export const seconds = (value) => `${value.toFixed(value < 1 && value > 0 ? 2 : value < 100 ? 1 : 0)} s`;

/** For times that may run to hours. */
export const duration = (value) => (value < 100 ? `${value.toFixed(0)} s` : value < 6000 ? `${(value / 60).toFixed(0)} min` : `${(value / 3600).toFixed(1)} h`);

export const counted = (count, noun) => `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

export const dayAndTime = (time) => (isNaN(new Date(time)) ? "" : DAY_AND_TIME.format(new Date(time)));

/** A time within the next week, in the reader's zone: "at 19:00", "tomorrow at 8:00", "on Saturday at 16:00". */
export function soon(time) {
  const date = new Date(time);
  const midnight = (moment) => new Date(moment).setHours(0, 0, 0, 0);
  const days = Math.round((midnight(date) - midnight(Date.now())) / 86_400_000);
  const day = days < 1 ? "" : days === 1 ? "tomorrow " : `${days < 7 ? "on" : "next"} ${date.toLocaleDateString("en", { weekday: "long" })} `;
  return `${day}at ${date.toLocaleTimeString(undefined, { timeStyle: "short" })}`;
}
