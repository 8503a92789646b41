/** Numbers as people type them: with a decimal point or comma, whatever the page's or the browser's language. */

/** NaN unless the text is a plain decimal number. */
export function parseNumber(text: string): number {
  const plain = text.trim().replace("−", "-").replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

/** What "1,200" means if its mark is for thousands. Null if it has the page's decimal mark, or cannot be read so. */
export function asThousands(text: string, decimalMark: string): number | null {
  const [, before, mark, after] = /^([+-]?[1-9]\d{0,2})([.,])(\d{3})$/.exec(text.trim()) ?? [];
  return mark && mark !== decimalMark ? Number(`${before}${after}`) : null;
}
