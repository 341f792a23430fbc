package dev.escapement.timer;

import org.jspecify.annotations.Nullable;

/** The entries of a {@link DeadlineWheel}. An id is a node's index, below a count of the times that it has been used. */
final class NodePool {
    static final int MOST_NODES = 1 << 30;

    private static final long ONE_USE = 1L << 32;

    private static final int FIRST_CHUNK_BITS = 6;
    private static final int NONE = -1;

    static final class Node extends WheelEntry {
        long id;
        long correlationId;

        /** An index, since storing a reference costs the collector's barrier. */
        int nextFree;
    }

    /** Each chunk is as large as all before it, so growing copies nothing. */
    private final Node[][] chunks = new Node[Integer.SIZE][];

    private int count;
    private int firstFree = NONE;

    void reserve(int capacity) {
        while (count < capacity) {
            grow();
        }
    }

    Node take() {
        if (firstFree == NONE) {
            grow();
        }
        Node node = at(firstFree);
        firstFree = node.nextFree;
        return node;
    }

    void give(Node node) {
        node.id += ONE_USE;
        // A node whose count has run out is never used again, so no id can come back.
        if (node.id > 0) {
            node.nextFree = firstFree;
            firstFree = (int) node.id;
        }
    }

    /** The pending timer with an id, if there is one. */
    @Nullable
    Node find(long id) {
        int index = (int) id;
        if (index < 0 || index >= count) {
            return null;
        }
        Node node = at(index);
        return node.id == id && node.isLinked() ? node : null;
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
        node.nextFree = firstFree;
        chunk[position - Integer.highestOneBit(position)] = node;
        firstFree = count++;
    }
}
