;; Exhaustive searches: every die and every choice.

;; ---- Whether a race can still end ----

;; After each state that has been seen come two links: to the previous one with the same hash, and to the
;; previous one that was still unexplored. The newest is explored first, which finds an end soonest.
(global $unexplored (mut i32) (i32.const 0))

;; Gives 1 only if it has seen every state that the race can reach, and none is over. It changes nothing.
(func $cannot_end (result i32)
  (local $start i32) (local $top i32) (local $next i32) (local $turns i32) (local $proved i32)
  (local.set $start (global.get $tape))
  (global.set $source (global.get $SEARCH))
  (memory.fill (global.get $seen_index_start) (i32.const 0) (global.get $seen_index_bytes))
  (global.set $unexplored (i32.const 0))
  (local.set $top (call $remember (global.get $seen_start)))
  (block $unproved
    (loop $states
      (local.set $next (global.get $unexplored))
      (global.set $unexplored (i32.load offset=4 (i32.add (local.get $next) (global.get $STATE_BYTES))))
      (loop $branches
        (call $copy_state (i32.const 0) (local.get $next))
        (global.set $tape_at (local.get $start))
        (drop (call $run (global.get $TURN)))
        (br_if $unproved (i32.load16_u (global.get $over)))
        (local.set $top (call $remember (local.get $top)))
        (local.set $turns (i32.add (local.get $turns) (i32.const 1)))
        (br_if $unproved (i32.gt_u (local.get $top) (global.get $seen_end)))
        (br_if $unproved (i32.gt_u (local.get $turns) (global.get $MOST_TURNS_SEARCHED)))
        (br_if $branches (call $next_branch (local.get $start))))
      (br_if $states (global.get $unexplored)))
    (local.set $proved (i32.const 1)))
  (call $copy_state (i32.const 0) (global.get $seen_start))
  (global.set $tape (local.get $start))
  (local.get $proved))

;; Stores the state at `top` if it is new, and gives the new top.
(func $remember (param $top i32) (result i32)
  (local $at i32) (local $head i32)
  (local.set $head (i32.add (global.get $seen_index_start) (call $hash (i32.const 0) (global.get $STATE_BYTES))))
  (local.set $at (i32.load (local.get $head)))
  (loop $known
    (if (local.get $at) (then
      (if (call $same (i32.const 0) (local.get $at) (global.get $STATE_BYTES)) (then (return (local.get $top))))
      (local.set $at (i32.load (i32.add (local.get $at) (global.get $STATE_BYTES))))
      (br $known))))
  (call $copy_state (local.get $top) (i32.const 0))
  (i32.store (i32.add (local.get $top) (global.get $STATE_BYTES)) (i32.load (local.get $head)))
  (i32.store (local.get $head) (local.get $top))
  (i32.store offset=4 (i32.add (local.get $top) (global.get $STATE_BYTES)) (global.get $unexplored))
  (global.set $unexplored (local.get $top))
  (i32.add (local.get $top) (i32.add (global.get $STATE_BYTES) (i32.const 16))))

;; ---- One turn from each of a range of positions. See sweep.py. ----

(global $position (export "position") (mut i32) (i32.const 0))
;; How many turns have been played from that position. If any have, the tape holds the last of them.
(global $branch (mut i32) (i32.const 0))
(global $swept (export "swept") (mut i64) (i64.const 0))
(global $swept_with_cut (export "swept_with_cut") (mut i64) (i64.const 0))

;; The state holds a line-up. This keeps it in `before`, and forgets whatever was swept earlier.
(func (export "begin_sweeps") (param $most_firings i32)
  (call $copy_state (global.get $before_start) (i32.const 0))
  (global.set $limit (local.get $most_firings))
  (global.set $swept (i64.const 0))
  (global.set $swept_with_cut (i64.const 0))
  (memory.fill (global.get $swept_cuts_start) (i32.const 0) (global.get $swept_cuts_bytes)))

;; It pauses for the host with $CUT, at each of the first `listed` turns in which a clause is cut, and with
;; $TOO_MANY_BRANCHES at a position that has more than `most` turns. With `from` below 0 it goes on after a pause.
(func (export "sweep") (param $from i32) (param $end i32) (param $most i32) (param $listed i32) (result i32)
  (global.set $source (global.get $SEARCH))
  (if (i32.ge_s (local.get $from) (i32.const 0)) (then
    (global.set $position (local.get $from))
    (global.set $branch (i32.const 0))))
  (loop $turns
    (if (global.get $branch) (then
      (if (i32.eqz (call $next_branch (global.get $tape_start))) (then
        (global.set $branch (i32.const 0))
        (global.set $position (i32.add (global.get $position) (i32.const 1)))))))
    (if (i32.ge_u (global.get $position) (local.get $end)) (then (return (global.get $DONE))))
    (if (i32.ge_u (global.get $branch) (local.get $most)) (then (return (global.get $TOO_MANY_BRANCHES))))
    (if (i32.eqz (global.get $branch)) (then (call $lay_out (global.get $position))))
    (global.set $branch (i32.add (global.get $branch) (i32.const 1)))
    (call $rewind (global.get $tape_start))
    (drop (call $run (global.get $RESUME)))
    (drop (call $run (global.get $TURN)))
    (global.set $swept (i64.add (global.get $swept) (i64.const 1)))
    (br_if $turns (i32.eqz (global.get $cuts)))
    (global.set $swept_with_cut (i64.add (global.get $swept_with_cut) (i64.const 1)))
    (br_if $turns (i32.eqz (call $count_cuts (local.get $listed)))))
  (global.get $CUT))

;; Whether any of the first `most` turns from this position is cut.
(func (export "has_a_cut") (param $number i32) (param $most i32) (result i32)
  (global.set $source (global.get $SEARCH))
  (call $lay_out (local.get $number))
  (loop $turns
    (call $rewind (global.get $tape_start))
    (drop (call $run (global.get $RESUME)))
    (drop (call $run (global.get $TURN)))
    (if (global.get $cuts) (then (return (i32.const 1))))
    (local.set $most (i32.sub (local.get $most) (i32.const 1)))
    (br_if $turns (i32.and (call $next_branch (global.get $tape_start)) (i32.gt_s (local.get $most) (i32.const 0)))))
  (i32.const 0))

;; Plays on from each position under the policy, and pauses with $CUT at one from which no try ended the race.
;; The racer in seat `finished`, unless that is 0, has crossed the line already.
(func (export "play_on") (param $end i32) (param $finished i32) (param $tries i32) (param $most i32) (result i32)
  (local $tried i32) (local $played i32)
  (loop $next
    (if (i32.ge_u (global.get $position) (local.get $end)) (then (return (global.get $DONE))))
    (if (i32.eq (local.get $tried) (local.get $tries)) (then (return (global.get $CUT))))
    (call $lay_out (global.get $position))
    (if (local.get $finished) (then (call $set_space (local.get $finished) (global.get $FINISH))))
    (global.set $chance (call $scramble (i64.extend_i32_u
      (i32.add (i32.mul (global.get $position) (local.get $tries)) (local.get $tried)))))
    (call $play (global.get $RESUME))
    (local.set $played (i32.const 0))
    (loop $turns
      (global.set $tape (global.get $tape_start))
      (call $play (global.get $TURN))
      (local.set $played (i32.add (local.get $played) (i32.const 1)))
      (br_if $turns (i32.and (i32.eqz (i32.load16_u (global.get $over))) (i32.lt_u (local.get $played) (local.get $most)))))
    (local.set $tried (i32.add (local.get $tried) (i32.const 1)))
    (if (i32.load16_u (global.get $over)) (then
      (local.set $tried (i32.const 0))
      (global.set $position (i32.add (global.get $position) (i32.const 1)))))
    (br $next))
  (unreachable))

;; One phase of the race that is in memory, under the policy.
(func (export "play_phase") (param $phase i32) (param $seed i32)
  (global.set $chance (call $scramble (i64.extend_i32_u (local.get $seed))))
  (global.set $tape (global.get $tape_start))
  (call $play (local.get $phase)))

;; The digits of a position's number are each racer's space, then whether each is tripped.
(func $lay_out (param $number i32)
  (local $seat i32)
  (call $rewind (global.get $tape_start))
  (global.set $tape (global.get $tape_start))
  (loop $spaces
    (call $set_space (local.get $seat) (i32.rem_u (local.get $number) (global.get $FINISH)))
    (local.set $number (i32.div_u (local.get $number) (global.get $FINISH)))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $spaces (i32.lt_u (local.get $seat) (global.get $seats))))
  (loop $trips
    (local.set $seat (i32.sub (local.get $seat) (i32.const 1)))
    (call $set_tripped (local.get $seat) (i32.and (i32.shr_u (local.get $number) (local.get $seat)) (i32.const 1)))
    (br_if $trips (local.get $seat)))
  (call $copy_state (global.get $before_start) (i32.const 0)))

;; Counts the turn for each clause that was cut in it, and gives whether the host wants to see it.
(func $count_cuts (param $listed i32) (result i32)
  (local $at i32) (local $counter i32) (local $wanted i32)
  (loop $clauses
    (if (i32.load (i32.add (global.get $cut_clauses_start) (local.get $at))) (then
      (local.set $counter (i32.add (global.get $swept_cuts_start) (i32.shl (local.get $at) (i32.const 1))))
      (local.set $wanted (i32.or (local.get $wanted)
        (i64.lt_u (i64.load (local.get $counter)) (i64.extend_i32_u (local.get $listed)))))
      (call $add (local.get $counter) (i64.const 1))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $clauses (i32.lt_u (local.get $at) (global.get $cut_clauses_bytes))))
  (local.get $wanted))
