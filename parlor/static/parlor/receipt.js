// Prints a receipt once the server has counted the print, on a page as long as the receipt.
const PIXELS_IN_A_MILLIMETRE = 96 / 25.4;
// Room for the reprint mark, which the screen may not be showing.
const SPARE_MILLIMETRES = 10;
const pageSize = new CSSStyleSheet();
document.adoptedStyleSheets.push(pageSize);

// CSS has no page size of a fixed width and any length.
function fitPage(receipt) {
  if (receipt.matches(".paper-a4")) return pageSize.replaceSync("");
  const [width, length] = [receipt.offsetWidth, receipt.offsetHeight].map((pixels) => pixels / PIXELS_IN_A_MILLIMETRE);
  pageSize.replaceSync(`@page { size: ${Math.round(width)}mm ${Math.ceil(length) + SPARE_MILLIMETRES}mm; margin: 0; }`);
}

htmx.onLoad((root) => {
  const receipt = root.matches(".receipt") ? root : root.querySelector(".receipt");
  if (!receipt) return;
  fitPage(receipt);
  if ("printing" in receipt.dataset) print();
});

// From here on, this page can only make a reprint.
addEventListener("afterprint", () => delete document.querySelector(".receipt").dataset.printing);
