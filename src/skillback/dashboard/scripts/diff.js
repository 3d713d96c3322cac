// Lines led by "-", "+" or a space, with the words that differ marked.

const DIFF_ROWS = { "-": ["del", "−"], "+": ["ins", "+"] };

function diffBlock(lines, caption) {
  const draw = (i) => {
    const line = lines[i];
    const [tag, sign] = DIFF_ROWS[line[0]] ?? ["div", ""];
    const other = counterpart(lines, i);
    const text = line.slice(1);
    return el(
      `${tag}.diff-line`,
      el("span", sign),
      el("span", other ? marked(text, other.slice(1)) : unbroken(text)),
    );
  };
  const rows = el("div");
  const more = firstOf([...lines.keys()], lines.length > 12 ? 8 : 12, rows, draw, " lines");
  return el(
    "figure.diff",
    caption && el("figcaption", icon("file"), el("span", caption)),
    rows,
    more,
  );
}

/** The line that replaces this one, or that it replaces, where just one line was changed. */
function counterpart(lines, i) {
  const start = lines[i][0] === "+" ? i - 1 : i;
  const sign = (offset) => lines[start + offset]?.[0];
  if (sign(0) !== "-" || sign(1) !== "+" || sign(-1) === "-" || sign(2) === "+") return null;
  return lines[start === i ? i + 1 : start];
}

function marked(text, otherText) {
  const [words, other] = [text, otherText].map((line) => line.match(/[\p{L}\p{N}_-]+|[^]/gu) ?? []);
  const most = Math.min(words.length, other.length);
  let head = 0;
  let tail = 0;
  while (head < most && words[head] === other[head]) head++;
  while (tail < most - head && words.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const end = words.length - tail;
  while (head < end && words[head] === " ") head++;
  if (head === end || head + tail === 0) return unbroken(text);
  const part = (from, to) => unbroken(words.slice(from, to).join(""));
  return [part(0, head), el("mark", part(head, end)), part(end)];
}
