// The arithmetic that generated formulas call. As in Python, fractions stay exact until they meet a float.
// An undefined value is NaN. A condition is true, false or NaN, and `and`, `or` and `if` ignore what they skip.

class Fraction {
  constructor(top, bottom) { this.top = top; this.bottom = bottom; }
  valueOf() {
    const size = (this.top < 0n ? -this.top : this.top) + this.bottom;
    const spare = size < 1e300 ? 0n : BigInt(size.toString(2).length - 990); // or both parts would overflow
    return Number(this.top >> spare) / Number(this.bottom >> spare);
  }
}

function fraction(top, bottom = 1n) {
  if (bottom === 0n) return NaN;
  let [common, rest] = [top, bottom];
  while (rest) [common, rest] = [rest, common % rest];
  if (common < 0n !== bottom < 0n) common = -common;
  return new Fraction(top / common, bottom / common);
}

const isExact = value => value instanceof Fraction;

function rounded(operation, ...args) {
  const floats = args.map(Number), value = operation(...floats);
  return Number.isFinite(value) && !floats.some(Number.isNaN) ? value : NaN;
}

const binary = (exactly, inFloats) => (a, b) => isExact(a) && isExact(b) ? exactly(a, b) : rounded(inFloats, a, b);
const plus = binary((a, b) => fraction(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom), (a, b) => a + b);
const mul = binary((a, b) => fraction(a.top * b.top, a.bottom * b.bottom), (a, b) => a * b);
const div = binary((a, b) => fraction(a.top * b.bottom, a.bottom * b.top), (a, b) => a / b);
const add = (...parts) => parts.reduce(plus);
const neg = a => isExact(a) ? new Fraction(-a.top, a.bottom) : -a;
const pow = binary((a, b) => {
  if (b.bottom > 1n) return rounded(Math.pow, a, b);
  return b.top < 0n ? fraction(a.bottom ** -b.top, a.top ** -b.top) : fraction(a.top ** b.top, a.bottom ** b.top);
}, Math.pow);

function floor(a) {
  if (!isExact(a)) return Math.floor(a);
  return fraction((a.top < 0n ? a.top - a.bottom + 1n : a.top) / a.bottom);
}

const comparison = holds => (a, b) => {
  const gap = plus(a, neg(b));
  return Number.isNaN(gap) ? NaN : holds(isExact(gap) ? Number(gap.top) : gap);
};
const lt = comparison(gap => gap < 0), le = comparison(gap => gap <= 0), eq = comparison(gap => gap === 0);
const gt = comparison(gap => gap > 0), ge = comparison(gap => gap >= 0), ne = comparison(gap => gap !== 0);

const choose = (truth, then, otherwise) => Number.isNaN(truth) ? NaN : truth ? then : otherwise;
const not = truth => choose(truth, false, true);
const all = (...truths) => truths.find(truth => truth !== true) ?? true;
const some = (...truths) => truths.find(truth => truth !== false) ?? false;
