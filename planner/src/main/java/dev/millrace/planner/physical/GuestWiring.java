package dev.millrace.planner.physical;

import dev.millrace.operator.exchange.Parcel;
import dev.millrace.operator.flow.Guest;
import dev.millrace.operator.table.JoinedTables;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Adds one of Flink's own operators to a job, between operators that turn parcels into its rows and back. */
public interface GuestWiring {
    /** What comes to one input, and how many subtasks send it to each of the receiving ones. */
    record Entry(DataStream<Parcel> parcels, int senders) {}

    /** Returns the operator that runs the guest's flow. It reports the problems of the context's job. */
    SingleOutputStreamOperator<Parcel> add(
            Guest guest, String uid, List<Entry> entries, JoinedTables tables, JobContext context);
}
