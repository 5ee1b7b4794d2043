// What is wrong with the form's fields whatever the accounts hold. The service refuses such a request
// before it looks for an earlier attempt, so its answer would leave a mere typo unsettled.

const MAX_DIGITS = 18;
const MAX_REFERENCE = 255;
const TAKES_ZERO = ['create', 'set', 'limit'];

/**
 * A sentence for the person, or '' if the amount will do. The field's pattern checks its form.
 * @type {(amount: string, operation: string) => string}
 */
export function amountFault(amount, operation) {
  const [whole, decimals = ''] = amount.split('.');
  const digits = [whole.replace(/^0+/, '').length, decimals.replace(/0+$/, '').length];
  if (Math.max(...digits) > MAX_DIGITS)
    return `An amount has at most ${MAX_DIGITS} digits on either side of the point.`;
  return Math.max(...digits) === 0 && !TAKES_ZERO.includes(operation) ? 'The amount must be above zero.' : '';
}

/** @type {(payee: string, payer: string) => string} */
export const payeeFault = (payee, payer) => (payee === payer ? 'The money must go to another account.' : '');

/** @type {(reference: string) => string} */
export function referenceFault(reference) {
  if ([...reference].length > MAX_REFERENCE) return `A reference has at most ${MAX_REFERENCE} characters.`;
  return /(?!\t)[\p{Cc}\p{Cs}]/u.test(reference) ? 'The reference has an invisible control character.' : '';
}
