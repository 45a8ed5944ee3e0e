package dev.millrace.planner.bind;

import dev.millrace.expression.Expr;
import dev.millrace.expression.FunctionClass;
import dev.millrace.expression.typing.HiveTyping;
import dev.millrace.hive.HiveBuiltIns;
import dev.millrace.hive.HiveScalars;
import dev.millrace.sql.tree.Name;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what the name in a call means: a user's function, or else one of our own, or else one of Hive's.
 *
 * @param database the database of unqualified names
 * @param zone the session's, which Hive's classes are told
 * @param used collects the classes that a statement calls, whose jars its job must carry
 */
record Functions(UserFunctions users, String database, ZoneId zone, Set<FunctionClass> used) {
    /** For where no user's function is in reach. */
    static Functions builtIn() {
        return new Functions(UserFunctions.NONE, "", ZoneOffset.UTC, new HashSet<>());
    }

    Functions in(String otherDatabase) {
        return new Functions(users, otherDatabase, zone, used);
    }

    /** The class behind a name, or nothing if the function is one of our own or is unknown. */
    Optional<FunctionClass> classOf(Name name) {
        Optional<FunctionClass> found = Scalars.at(name.span(), () -> users.find(database, name.text()))
                .or(() -> KnownFunctions.isOurs(name.text()) ? Optional.empty() : HiveBuiltIns.find(name.text()));
        found.ifPresent(used::add);
        return found;
    }

    /** Refuses a name that means nothing. */
    void requireKnown(Name name) {
        if (!KnownFunctions.NAMES.contains(name.text()) && classOf(name).isEmpty()) {
            throw KnownFunctions.unknown(name, users.names(database));
        }
    }

    /** A call to a scalar function. */
    Expr scalar(Name name, List<Expr> arguments) {
        Optional<FunctionClass> found = classOf(name);
        if (found.isEmpty()) {
            return HiveTyping.call(name.text(), arguments);
        }
        FunctionClass function = found.get();
        return function.isFlinks() ? FlinkFunctions.scalar(function, arguments) : HiveScalars.call(function, arguments);
    }
}
