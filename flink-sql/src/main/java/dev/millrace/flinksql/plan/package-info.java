/** Has Flink's optimizer plan a statement, and lowers that plan to Millrace's operators, with Flink's own for the rest. */
@NullMarked
package dev.millrace.flinksql.plan;

import org.jspecify.annotations.NullMarked;
