/** What a job in Flink's dialect runs besides Millrace's operators: generated code, and the way into Flink's operators and out. */
@NullMarked
package dev.millrace.rowdata.task;

import org.jspecify.annotations.NullMarked;
