// Turns values into text.

export const sum = (items, amount) => items.reduce((total, item) => total + amount(item), 0);

export const count = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 });

/** Rounds down, so that 100 % means no miss at all. */
export const percent = (share) => `${Math.floor(share * 1000) / 10} %`;

export function bytes(value) {
  const [unit, size] = [["GiB", 2 ** 30], ["MiB", 2 ** 20]].find(([, size]) => value >= size) ?? ["KiB", 2 ** 10];
  return `${count(value / size)} ${unit}`;
}

const UNITS = [["d", 86_400_000], ["h", 3_600_000], ["min", 60_000], ["s", 1000], ["ms", 1]];

/** From its largest unit down, over `most` units: "1 d 3 h", but "1 d" for a day and a minute. */
export function duration(millis, most = UNITS.length) {
  const parts = [];
  let rest = millis;
  for (const [unit, size] of UNITS.filter(([, size]) => size <= millis).slice(0, most)) {
    if (rest >= size) parts.push(`${Math.floor(rest / size)} ${unit}`);
    rest %= size;
  }
  return parts.join(" ") || "0 s";
}
