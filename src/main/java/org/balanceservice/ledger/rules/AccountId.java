package org.balanceservice.ledger.rules;

import java.util.regex.Pattern;

/** An id that passed the id rule. It needs no escaping in JSON, a Redis key or a log. */
public record AccountId(String value) {
  public static final int MAX_LENGTH = 128;

  /** It would be an amount in the wrong place. */
  private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-[0-9]*\\.?[0-9]*");

  public AccountId {
    check(value, Problem.INVALID_ACCOUNT_ID, "an account id");
  }

  /** Transfers and holds are named under the same rule. */
  static void check(String text, Problem problem, String what) {
    if (!isValid(text)) {
      throw problem.because(
          Refusal.quote(text)
              + " is not "
              + what
              + ": use 1 to 128 of A-Z a-z 0-9 . _ : @ - + | = ~ with a letter or digit,"
              + " and no negative number.");
    }
  }

  public Refusal notFound() {
    return Problem.ACCOUNT_NOT_FOUND.because("There is no account " + value + ".").on(this);
  }

  public static boolean isValid(String text) {
    if (text.length() > MAX_LENGTH) {
      return false;
    }
    boolean hasLetterOrDigit = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) {
        hasLetterOrDigit = true;
      } else if ("._:@-+|=~".indexOf(c) < 0) {
        return false;
      }
    }
    return hasLetterOrDigit && !(text.charAt(0) == '-' && NEGATIVE_NUMBER.matcher(text).matches());
  }

  /** Decoding a query turns each {@code +} into a space. No id has a space, so this undoes that. */
  public static String fromQuery(String decoded) {
    return decoded.replace(' ', '+');
  }

  @Override
  public String toString() {
    return value;
  }
}
