package org.balanceservice.ledger.currencies;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.balanceservice.ledger.rules.Currency;
import org.balanceservice.ledger.tables.CurrencyRow;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;
import org.springframework.transaction.annotation.Transactional;

/** The units of money. They are added, and never changed or removed. */
@Transactional(readOnly = true)
public interface CurrencyRepository extends Repository<CurrencyRow, String> {
  Optional<CurrencyRow> findById(String code);

  <T> List<T> findAllByOrderByCode(Class<T> view);

  @Query("select code from CurrencyRow")
  Set<String> findCodes();

  /** One statement, since the first start adds hundreds. It fails if a code is taken. */
  @Transactional
  default int add(List<Currency> units) {
    return insertAll(
        units.stream().map(Currency::code).toArray(String[]::new),
        units.stream().map(Currency::decimals).toArray(Integer[]::new));
  }

  @Modifying
  @NativeQuery(
      "insert into currency select * from unnest(cast(:codes as varchar array), cast(:decimals as int array))")
  int insertAll(String[] codes, Integer[] decimals);
}
