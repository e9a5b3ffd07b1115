;; What the translated rules lean on: running a phase, the loop rule, sorting and held happenings.
;; The globals that are not declared in these files are constants, which module.py supplies.

(global $track (export "track") (mut i32) (i32.const 0))
(global $seats (export "seats") (mut i32) (i32.const 0))
(global $seated (mut i32) (i32.const 0))

;; The tops of regions that grow and shrink with the chain of reactions.
(global $stack (mut i32) (i32.const 0))
(global $events (mut i32) (i32.const 0))
(global $queue (mut i32) (i32.const 0))
(global $held (mut i32) (i32.const 0))
(global $chain (mut i32) (i32.const 0))
;; Only a traced module writes here. See journal.py.
(global $journal (export "journal") (mut i32) (i32.const 0))

;; How many `together` blocks are open, and who acts in the innermost.
(global $group (mut i32) (i32.const 0))
(global $party (mut i32) (i32.const 0))
;; Whether the running reaction has changed anything, and what the last one gave back.
(global $effective (mut i32) (i32.const 0))
(global $outcome (mut i32) (i32.const 0))

(global $firings (export "firings") (mut i32) (i32.const 0))
(global $cuts (export "cuts") (mut i32) (i32.const 0))
(global $status (export "status") (mut i32) (i32.const 0))

;; Call this after the state is written from outside.
(func $seat (export "seat") (param $on i32) (param $racers i32)
  (global.set $track (local.get $on))
  (global.set $seats (local.get $racers))
  (global.set $has_guessed_deal (i32.const 0))
  (global.set $seated (i32.sub (i32.shl (i32.const 1) (local.get $racers)) (i32.const 1)))
  (call $find_holders))

;; Plays the start, the resumption or one turn. Gives $DONE, or $ASKING if it stopped at a question.
(func $run (param $phase i32) (result i32)
  (global.set $stack (global.get $stack_start))
  (global.set $events (global.get $events_start))
  (global.set $queue (global.get $queue_start))
  (global.set $held (global.get $held_start))
  (global.set $journal (global.get $journal_start))
  (if (global.get $HAS_SECRETS) (then (global.set $picks (global.get $picks_start))))
  (global.set $group (i32.const 0))
  (global.set $firings (i32.const 0))
  (global.set $status (global.get $DONE))
  (if (i32.gt_u (global.get $chain) (global.get $chain_start)) (then (call $forget_chain)))
  (global.set $chain (global.get $chain_start))
  (if (global.get $cuts) (then
    (global.set $cuts (i32.const 0))
    (memory.fill (global.get $cut_clauses_start) (i32.const 0) (global.get $cut_clauses_bytes))))
  (if (i32.load16_u (global.get $over)) (then (return (global.get $DONE))))
  (call $perform (local.get $phase))
  (global.get $status))

(func $end_race
  (i32.store16 (global.get $over) (i32.const 1)))

;; A turn that passes a limit has no outcome, so the module traps and the host reads the reason.
(func $give_up (param $reason i32)
  (global.set $status (local.get $reason))
  (unreachable))

;; `size` is a multiple of 8.
(func $same (param $one i32) (param $other i32) (param $size i32) (result i32)
  (local $at i32)
  (loop $more
    (if (i32.ge_u (local.get $at) (local.get $size)) (then (return (i32.const 1))))
    (if (i64.eq (i64.load (i32.add (local.get $one) (local.get $at)))
                (i64.load (i32.add (local.get $other) (local.get $at))))
      (then
        (local.set $at (i32.add (local.get $at) (i32.const 8)))
        (br $more))))
  (i32.const 0))

;; Where these 64-bit words belong in a table of $INDEX_BYTES.
(func $hash (param $at i32) (param $end i32) (result i32)
  (local $hash i64)
  (loop $words
    (local.set $hash (i64.add (i64.rotl (local.get $hash) (i64.const 7)) (i64.load (local.get $at))))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (br_if $words (i32.lt_u (local.get $at) (local.get $end))))
  (i32.and (i32.wrap_i64 (call $scramble (local.get $hash))) (i32.sub (global.get $INDEX_BYTES) (i32.const 4))))

;; ---- The loop rule ----
;; An entry of the chain holds: at 0 the previous entry with the same hash, at 4 the address of the head of
;; that list, at 8 its own size, at 12 its clause and racer, and from 16 on the state in which the clause began.

;; The caller has put the state into the entry at the top. Gives the entry that it repeats,
;; or else 0, and then it joins the chain.
(func $repeats (param $clause i32) (param $racer i32) (param $size i32) (result i32)
  (local $entry i32) (local $head i32) (local $earlier i32)
  (local.set $entry (global.get $chain))
  (i64.store offset=8 (local.get $entry) (i64.or (i64.extend_i32_u (local.get $size)) (i64.shl
    (i64.extend_i32_u (i32.add (i32.mul (local.get $clause) (global.get $SUBJECTS)) (local.get $racer)))
    (i64.const 32))))
  (local.set $head (i32.add (global.get $heads_start)
    (call $hash (i32.add (local.get $entry) (i32.const 8)) (i32.add (local.get $entry) (local.get $size)))))
  (local.set $earlier (i32.load (local.get $head)))
  (loop $more
    (if (local.get $earlier) (then
      (if (call $same (i32.add (local.get $entry) (i32.const 8)) (i32.add (local.get $earlier) (i32.const 8))
                      (i32.sub (local.get $size) (i32.const 8)))
        (then
          (call $count_cut (local.get $clause))
          (return (local.get $earlier))))
      (local.set $earlier (i32.load (local.get $earlier)))
      (br $more))))
  (if (i32.gt_u (local.get $entry) (global.get $chain_end)) (then (call $give_up (global.get $TOO_DEEP))))
  (i32.store (local.get $entry) (i32.load (local.get $head)))
  (i32.store offset=4 (local.get $entry) (local.get $head))
  (i32.store (local.get $head) (local.get $entry))
  (global.set $chain (i32.add (local.get $entry) (local.get $size)))
  (i32.const 0))

(func $count_cut (param $clause i32)
  (local $count i32)
  (global.set $cuts (i32.add (global.get $cuts) (i32.const 1)))
  (local.set $count (i32.add (global.get $cut_clauses_start) (i32.shl (local.get $clause) (i32.const 2))))
  (i32.store (local.get $count) (i32.add (i32.load (local.get $count)) (i32.const 1))))

;; A phase that halted has left its chain behind.
(func $forget_chain
  (local $entry i32)
  (local.set $entry (global.get $chain_start))
  (loop $more
    (i32.store (i32.load offset=4 (local.get $entry)) (i32.const 0))
    (local.set $entry (i32.add (local.get $entry) (i32.load offset=8 (local.get $entry))))
    (br_if $more (i32.lt_u (local.get $entry) (global.get $chain)))))

;; ---- Held happenings: pairs of the `together` that holds one, and the reaction's token ----

;; Announces those of the innermost `together`, and keeps the others. Gives whether the phase has halted.
(func $release (param $from i32) (result i32)
  (local $kept i32)
  (local.set $kept (local.get $from))
  (loop $more
    (if (i32.eq (i32.load (local.get $from)) (global.get $group))
      (then (if (call $happened (i32.load offset=4 (local.get $from))) (then (return (i32.const 1)))))
      (else
        (i64.store (local.get $kept) (i64.load (local.get $from)))
        (local.set $kept (i32.add (local.get $kept) (i32.const 8)))))
    (local.set $from (i32.add (local.get $from) (i32.const 8)))
    (br_if $more (i32.lt_u (local.get $from) (global.get $held))))
  (global.set $held (local.get $kept))
  (i32.const 0))

;; ---- Arithmetic and order ----

;; A product that is out of bounds comes back just out of bounds, for the caller's check to catch.
(func $multiply (param $one i32) (param $other i32) (result i32)
  (local $product i64)
  (local.set $product (i64.mul (i64.extend_i32_s (local.get $one)) (i64.extend_i32_s (local.get $other))))
  (select (i32.wrap_i64 (local.get $product)) (i32.const 0x40000000)
    (i64.eq (local.get $product) (i64.extend32_s (local.get $product)))))

;; Sorts records of `size` bytes by their first word, then their second, and so on. They are few.
(func $sort (param $start i32) (param $end i32) (param $size i32)
  (local $next i32) (local $left i32) (local $right i32) (local $at i32) (local $one i32) (local $other i32)
  (local.set $next (local.get $start))
  (loop $records
    (local.set $next (i32.add (local.get $next) (local.get $size)))
    (if (i32.ge_u (local.get $next) (local.get $end)) (then (return)))
    (local.set $right (local.get $next))
    (loop $sinking
      (local.set $left (i32.sub (local.get $right) (local.get $size)))
      (local.set $at (i32.const 0))
      ;; The last word is the value itself, so two records always differ.
      (loop $equal
        (local.set $one (i32.load (i32.add (local.get $left) (local.get $at))))
        (local.set $other (i32.load (i32.add (local.get $right) (local.get $at))))
        (local.set $at (i32.add (local.get $at) (i32.const 4)))
        (br_if $equal (i32.eq (local.get $one) (local.get $other))))
      (br_if $records (i32.lt_s (local.get $one) (local.get $other)))
      (local.set $at (local.get $size))
      (loop $words
        (local.set $at (i32.sub (local.get $at) (i32.const 4)))
        (call $swap (i32.add (local.get $left) (local.get $at)) (i32.add (local.get $right) (local.get $at)))
        (br_if $words (local.get $at)))
      (local.set $right (local.get $left))
      (br_if $sinking (i32.gt_u (local.get $right) (local.get $start))))
    (br $records)))

(func $swap (param $one i32) (param $other i32)
  (local $kept i32)
  (local.set $kept (i32.load (local.get $one)))
  (i32.store (local.get $one) (i32.load (local.get $other)))
  (i32.store (local.get $other) (local.get $kept)))
