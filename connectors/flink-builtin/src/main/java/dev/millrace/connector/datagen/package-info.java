/**
 * The {@code datagen} connector: tables of made-up rows. A value follows from the job's seed, its column and its row's
 * number, so a reader can start at any row and makes only the columns that a job uses.
 */
@NullMarked
package dev.millrace.connector.datagen;

import org.jspecify.annotations.NullMarked;
