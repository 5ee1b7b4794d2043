package org.balanceservice.ledger.bulk;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.util.List;
import org.balanceservice.ledger.rules.AccountId;
import org.balanceservice.ledger.rules.Books;
import org.balanceservice.ledger.rules.Command;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.rules.Funds;
import org.balanceservice.ledger.rules.Memo;
import org.jspecify.annotations.Nullable;

/**
 * What a readable row asks for. Null leaves a field as the account has it.
 *
 * @param line where the row starts in the file
 * @param assumedPoint a cell for which {@link Amounts#assumesPoint} holds
 * @param scientific a cell in scientific notation, which may lack digits that the currency has
 * @param markedAsText whether the file says that the id is meant as it stands
 */
record Row(
    AccountId id,
    long line,
    BigDecimal balance,
    @Nullable String currency,
    @Nullable BigDecimal creditLimit,
    @Nullable Boolean frozen,
    @Nullable String assumedPoint,
    @Nullable String scientific,
    boolean markedAsText) {

  Command.Import command(Memo memo) {
    return new Command.Import(id, balance, currency, creditLimit, frozen, memo);
  }

  /** The one that the row names, else its account's, else the default. */
  Currency currencyIn(Books books) {
    Funds funds = books.account(id).funds();
    return currency == null && funds != null ? funds.currency() : books.currency(currency);
  }

  /** One line of text. Such lines sort by id and then by line, as a space precedes all of an id. */
  String encode() {
    String sortable = Strings.padStart(Long.toString(line), 10, '0');
    return Joiner.on(' ')
        .useForNull("")
        .join(
            id,
            sortable,
            balance,
            currency,
            creditLimit,
            frozen,
            assumedPoint,
            scientific,
            markedAsText);
  }

  static Row decode(String text) {
    List<String> fields = List.of(text.split(" ", -1));
    return new Row(
        new AccountId(fields.get(0)),
        Long.parseLong(fields.get(1)),
        new BigDecimal(fields.get(2)),
        Strings.emptyToNull(fields.get(3)),
        fields.get(4).isEmpty() ? null : new BigDecimal(fields.get(4)),
        fields.get(5).isEmpty() ? null : Boolean.valueOf(fields.get(5)),
        Strings.emptyToNull(fields.get(6)),
        Strings.emptyToNull(fields.get(7)),
        Boolean.parseBoolean(fields.get(8)));
  }
}
