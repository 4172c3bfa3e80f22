// Lists the sections that hold every word typed, those with a word in their title first.
// `sections` comes from sections.js, which `workbook.py docs` writes.
const box = document.getElementById("words");

function entry(section, word) {
  const link = document.createElement("a");
  link.href = section.address;
  link.textContent = section.title;
  const start = Math.max(0, section.text.toLowerCase().indexOf(word) - 60);
  const paragraph = document.createElement("p");
  paragraph.append(link, document.createElement("br"), `… ${section.text.slice(start, start + 200)} …`);
  return paragraph;
}

box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  const inTitle = (section) => words.filter((word) => section.title.toLowerCase().includes(word)).length;
  const hasAll = (section) => {
    const text = `${section.title} ${section.text}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const found = words.length ? sections.filter(hasAll).sort((a, b) => inTitle(b) - inTitle(a)) : [];
  const entries = found.slice(0, 40).map((section) => entry(section, words[0]));
  document.getElementById("found").replaceChildren(...(words.length && !found.length ? ["Nothing found."] : entries));
});
