package dev.holdfast.server.rest;

import dev.holdfast.core.Acquire;
import dev.holdfast.core.Claim;
import dev.holdfast.core.Command;
import dev.holdfast.core.Enqueue;
import dev.holdfast.core.KeepAlive;
import dev.holdfast.core.LockWith;
import dev.holdfast.core.MarkInUse;
import dev.holdfast.core.Release;
import dev.holdfast.core.Revoke;
import dev.holdfast.core.Ticket;
import dev.holdfast.core.Validate;
import dev.holdfast.protocol.Call;
import dev.holdfast.protocol.ErrorCode;
import dev.holdfast.protocol.Mode;
import dev.holdfast.protocol.ProblemException;
import dev.holdfast.protocol.Terms;
import dev.holdfast.server.auth.Caller;
import dev.holdfast.server.auth.Role;
import dev.holdfast.server.token.LockTokens;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** Turns a call into a command, after checking its token and the caller's right to make it. */
final class Commands {
    /** A validation that fails on its token alone. Unlike other refusals, its reply says {@code valid: false}. */
    static final class NotValidException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final ErrorCode code;

        NotValidException(ErrorCode code, String detail) {
            super(detail, null, false, false);
            this.code = code;
        }
    }

    private static final String FORGED = "The token is not a lock token that this service signed";

    private final Caller caller;
    private final LockTokens tokens;

    Commands(ApiRequest request) {
        this.caller = request.caller();
        this.tokens = request.engine().tokens();
    }

    Command of(Call call) {
        if (call instanceof Call.Acquire acquire) {
            Claim claim = claim(acquire.locks(), acquire.terms(), acquire.cached(), acquire.detectDeadlock());
            return new Acquire(acquire.locks(), claim, acquire.terms().ttlMs(), acquire.waitMs());
        } else if (call instanceof Call.Release release) {
            return new Release(ownTicket(release.token()));
        } else if (call instanceof Call.Enqueue enqueue) {
            Claim claim = claim(List.of(enqueue.lock()), enqueue.terms(), false, false);
            return new Enqueue(enqueue.lock(), claim, enqueue.terms().ttlMs());
        } else if (call instanceof Call.Lock lock) {
            return new LockWith(ownTicket(lock.token()), lock.waitMs());
        } else if (call instanceof Call.KeepAlive keepAlive) {
            return new KeepAlive(ownTicket(keepAlive.token()), keepAlive.ttlMs());
        } else if (call instanceof Call.Revoke revoke) {
            return new Revoke(ownTicket(revoke.token()));
        } else if (call instanceof Call.InUse inUse) {
            return new MarkInUse(ownTicket(inUse.token()), inUse.owner());
        }
        return validate((Call.Validate) call);
    }

    private Claim claim(List<String> locks, Terms terms, boolean cached, boolean detectDeadlock) {
        for (String lock : locks) {
            caller.require(Role.LOCK, lock);
        }
        String lease = terms.lease();
        return new Claim(
                caller.clientId(),
                caller.name().equals(caller.clientId()) ? null : caller.name(),
                terms.claimId(),
                terms.owner(),
                terms.note(),
                terms.mode() == Mode.SHARED,
                lease == null ? 0 : LeaseIds.parse(lease),
                terms.minHoldMs(),
                cached,
                detectDeadlock,
                locks.size() == 1 ? 0 : digest(locks));
    }

    /** The same for the same names in any order, and never 0. */
    private static long digest(List<String> locks) {
        byte[] names = String.join("\n", locks.stream().sorted().toList()).getBytes(StandardCharsets.UTF_8);
        return UUID.nameUUIDFromBytes(names).getLeastSignificantBits() | 1;
    }

    private Ticket ownTicket(String token) {
        caller.requireSomewhere(Role.LOCK);
        Ticket ticket = tokens.verify(token).orElseThrow(() -> new ProblemException(ErrorCode.BAD_TOKEN, FORGED));
        if (!ticket.clientId().equals(caller.clientId())) {
            throw new ProblemException(ErrorCode.WRONG_CLIENT, "The sequencer belongs to another client");
        }
        caller.require(Role.LOCK, ticket.lock());
        return ticket;
    }

    private Command validate(Call.Validate call) {
        caller.require(Role.READ, call.lock());
        Ticket ticket =
                tokens.verify(call.token()).orElseThrow(() -> new NotValidException(ErrorCode.BAD_TOKEN, FORGED));
        if (!ticket.clientId().equals(call.clientId())) {
            throw new NotValidException(ErrorCode.WRONG_CLIENT, "The token was issued to another client");
        } else if (!ticket.lock().equals(call.lock())) {
            throw new NotValidException(ErrorCode.WRONG_LOCK, "The token is for another lock");
        }
        return new Validate(ticket, call.mode() == Mode.SHARED);
    }
}
