package dev.millrace.sql;

import dev.millrace.core.language.Dialect;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What choosing a statement's dialect needs to know of the session. Names are in lower case. */
public interface Declarations {
    /** The dialect that SET has fixed for queries, if it has. */
    Optional<Dialect> forced();

    /** The dialect in which a table, stream or view was declared, if there is one of this name. */
    Optional<Dialect> of(@Nullable String database, String name);

    /** The same for the one whose name is nearest, so that a misspelling is reported in the dialect that was meant. */
    Optional<Dialect> ofNearest(@Nullable String database, String name);
}
