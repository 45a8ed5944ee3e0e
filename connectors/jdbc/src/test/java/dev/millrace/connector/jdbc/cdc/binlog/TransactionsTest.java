package dev.millrace.connector.jdbc.cdc.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.connector.jdbc.cdc.schema.TableName;
import org.junit.jupiter.api.Test;

class TransactionsTest {
    private final Transactions transactions = new Transactions(true);

    @Test
    void aLoggedRollbackMattersOnlyAfterRowsOfTheSameTransaction() {
        transactions.noteRows(new TableName("d", "t"));
        assertThatThrownBy(() -> transactions.read("ROLLBACK TO `s`", false))
                .hasMessageContainingAll("d.t", "rolled back");

        transactions.begin();
        assertThat(transactions.read("ROLLBACK", false)).isFalse();
    }
}
