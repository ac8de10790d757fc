// An address such as #3/0 holds the rows that lead from the first page to the one that is shown.
const firstPage = JSON.parse(byId("data").textContent);

function link(parent, text, rows) {
  html(parent, "a", text).href = `#${rows.join("/")}`;
}

function showTable({ columns, rows }, way) {
  const table = html(byId("table"), "table");
  const head = html(table, "tr");
  for (const name of columns) html(head, "th", name);
  rows.forEach(({ cells: [first, ...rest], is_bad: isBad, page }, nth) => {
    const row = html(table, "tr", "", isBad ? "bad" : "");
    if (page) link(html(row, "td"), first, [...way, nth]);
    else html(row, "td", first);
    for (const cell of rest) html(row, "td", cell);
  });
}

function navigate() {
  for (const id of ["up", "table", "facts", "finding", "runs"]) byId(id).replaceChildren();
  [byId("player").hidden, document.onkeydown] = [true, null];
  const way = [];
  let page = firstPage;
  for (const nth of location.hash.match(/\d+/g) ?? []) {
    const next = page.table?.rows[nth]?.page;
    if (!next) break;
    link(html(byId("up"), "p"), `← ${page.title}`, way);
    way.push(nth);
    page = next;
  }
  document.title = document.querySelector("h1").textContent = page.title;
  if (page.table) showTable(page.table, way);
  showFinding(page);
  if (page.right) play(page);
  window.scrollTo(0, 0);
}

window.onhashchange = navigate;
navigate();
