package dev.millrace.sql.tree;

import dev.millrace.core.error.Span;
import dev.millrace.core.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** An expression as written, with no types yet. */
public sealed interface Expression {
    Span span();

    /** The expressions directly inside this one, leaving out those of a subquery. */
    default List<Expression> operands() {
        return List.of();
    }

    /** A bare name: a column, or the table before a dot. */
    record Identifier(String name, Span span) implements Expression {}

    /** {@code base.name}: a table's column, or a field of a STRUCT. */
    record Member(Expression base, Name name, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(base);
        }
    }

    /** NULL. */
    record NullLiteral(Span span) implements Expression {}

    /** TRUE or FALSE. */
    record BooleanLiteral(boolean value, Span span) implements Expression {}

    /** A number as written, with any minus sign and any of Hive's suffixes. */
    record NumberLiteral(String text, Span span) implements Expression {}

    /** A string. */
    record StringLiteral(String value, Span span) implements Expression {}

    /** {@code DATE '…'} or {@code TIMESTAMP '…'}. */
    record TypedLiteral(DataType type, String text, Span span) implements Expression {}

    /** {@code INTERVAL amount unit}, the unit in the singular and in lower case. */
    record Interval(Expression amount, String unit, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(amount);
        }
    }

    /**
     * A function called by name. {@code count(*)} has no arguments. The forms of EXTRACT, TRIM and SUBSTRING with FROM
     * are calls too, such as {@code ltrim(text, characters)}.
     *
     * @param function {@code db.f} if a database was written, so that it is never taken for a built-in one
     */
    record Call(Name function, List<Expression> arguments, boolean distinct, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            return arguments;
        }
    }

    /** A call with OVER. The call itself is no operand, since it does not aggregate the query's groups. */
    record Analytic(Call call, boolean ignoresNulls, OverClause over, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            List<Expression> operands = new ArrayList<>(call.arguments());
            operands.addAll(over.partitionBy());
            over.orderBy().forEach(item -> operands.add(item.expression()));
            return operands;
        }
    }

    /** An operator. A negated form, such as NOT LIKE, is NOT around the plain one. */
    record Operation(Operator operator, List<Expression> operands, Span span) implements Expression {}

    /** A run of additions and subtractions that is too long for a tree. Each operator stands before an operand but the first. */
    record Sum(List<Expression> operands, List<Operator> operators, Span span) implements Expression {}

    /** CAST. */
    record Cast(Expression operand, DataType type, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** {@code operand IN (query)}. */
    record InQuery(Expression operand, Query query, Span span) implements Expression {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }

    /** EXISTS. */
    record Exists(Query query, Span span) implements Expression {}

    /** A subquery that stands for its one value. */
    record ScalarQuery(Query query, Span span) implements Expression {}
}
