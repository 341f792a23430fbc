package dev.escapement.timer.wheel;

import org.jspecify.annotations.Nullable;

/** The timers of a bare wheel. An id is a node's index, below a count of the times that it has been used. */
public final class NodePool {
    public static final int MOST_NODES = 1 << 30;

    private static final long ONE_USE = 1L << 32;

    private static final int FIRST_CHUNK_BITS = 6;
    private static final int NONE = -1;

    /** A timer. A node is used again at once, so its place in the wheel is a ticket. */
    public static final class Node extends WheelEntry {
        public long id;

        /** While the node is free, the index of the next free one: a reference would cost the collector's barrier. */
        public long correlationId;

        /** Null unless the timer is pending. */
        public @Nullable Ticket ticket;

        private Node() {}

        @Override
        public boolean isStale() {
            return false;
        }
    }

    /** Each chunk is as large as all before it, so growing copies nothing. */
    private final Node[][] chunks = new Node[Integer.SIZE][];

    private int count;
    private int firstFree = NONE;

    /** Makes an empty pool. */
    public NodePool() {}

    public void reserve(int capacity) {
        while (count < capacity) {
            grow();
        }
    }

    public Node take() {
        if (firstFree == NONE) {
            grow();
        }
        Node node = at(firstFree);
        firstFree = (int) node.correlationId;
        return node;
    }

    public void give(Node node) {
        node.ticket = null;
        node.id += ONE_USE;
        // A node whose count has run out is never used again, so no id can come back.
        if (node.id > 0) {
            node.correlationId = firstFree;
            firstFree = (int) node.id;
        }
    }

    /** The pending timer with an id, if there is one. */
    public @Nullable Node find(long id) {
        int index = (int) id;
        if (index < 0 || index >= count) {
            return null;
        }
        Node node = at(index);
        return node.id == id && node.ticket != null ? node : null;
    }

    private Node at(int index) {
        int position = index + (1 << FIRST_CHUNK_BITS);
        return chunks[Integer.numberOfLeadingZeros(position)][position - Integer.highestOneBit(position)];
    }

    private void grow() {
        if (count == MOST_NODES) {
            throw new IllegalStateException("A wheel holds at most " + MOST_NODES + " timers. Cancel some.");
        }
        int position = count + (1 << FIRST_CHUNK_BITS);
        int number = Integer.numberOfLeadingZeros(position);
        Node[] chunk = chunks[number];
        if (chunk == null) {
            chunk = new Node[position];
            chunks[number] = chunk;
        }
        Node node = new Node();
        node.id = ONE_USE + count;
        node.correlationId = firstFree;
        chunk[position - Integer.highestOneBit(position)] = node;
        firstFree = count++;
    }
}
