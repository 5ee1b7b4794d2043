package org.balanceservice.ledger.rules;

/**
 * The ids from {@code first} up to, but not including, {@code end}. A query needs a prefix in this
 * form, since a plan for {@code like} can't use the key.
 */
public record IdRange(String first, String end) {
  public static final IdRange ALL = new IdRange("", "\uFFFF");

  /** From a query's parameter. Refuses a text with which no id can start. */
  public static IdRange withPrefix(String parameter) {
    String prefix = AccountId.fromQuery(parameter);
    if (prefix.isEmpty()) {
      return ALL;
    } else if (!AccountId.isValid(prefix) && !AccountId.isValid(prefix + "a")) {
      // A sign alone or a negative number is no id, but is one with a letter after it.
      throw Problem.INVALID_PARAMETER.because(
          "No account id can start with " + Refusal.quote(prefix) + ".");
    }
    int last = prefix.length() - 1;
    return new IdRange(prefix, prefix.substring(0, last) + (char) (prefix.charAt(last) + 1));
  }
}
