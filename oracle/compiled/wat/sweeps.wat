;; Play from each of a range of positions. See sweep.py.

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

;; It pauses for the host with $CUT, at each of the first `listed` turns in which a clause is cut. At a position that
;; has more than `most` turns it plays `tries` more by chance, or with none, pauses with $TOO_MANY_BRANCHES.
;; With `from` below 0 it goes on after a pause.
(func $sweep (param $from i32) (param $end i32) (param $most i32) (param $listed i32) (param $tries i32) (result i32)
  (if (i32.ge_s (local.get $from) (i32.const 0)) (then
    (global.set $position (local.get $from))
    (global.set $branch (i32.const 0))))
  (loop $turns
    (if (global.get $branch) (then
      (if (if (result i32) (i32.le_u (global.get $branch) (local.get $most))
            (then (i32.eqz (call $next_branch (global.get $tape_start))))
            (else (i32.eq (global.get $branch) (i32.add (local.get $most) (local.get $tries)))))
        (then
          (global.set $branch (i32.const 0))
          (global.set $position (i32.add (global.get $position) (i32.const 1)))))))
    (if (i32.ge_u (global.get $position) (local.get $end)) (then (return (global.get $DONE))))
    (global.set $branch (i32.add (global.get $branch) (i32.const 1)))
    (if (i32.le_u (global.get $branch) (local.get $most))
      (then
        (global.set $source (global.get $SEARCH))
        (if (i32.eq (global.get $branch) (i32.const 1))
          (then (call $first_way (global.get $position)))
          (else (call $next_way))))
      (else
        (if (i32.eqz (local.get $tries)) (then (return (global.get $TOO_MANY_BRANCHES))))
        (call $way_by_chance (global.get $position) (global.get $position) (global.get $branch))))
    (global.set $swept (i64.add (global.get $swept) (i64.const 1)))
    (br_if $turns (i32.eqz (global.get $cuts)))
    (global.set $swept_with_cut (i64.add (global.get $swept_with_cut) (i64.const 1)))
    (br_if $turns (i32.eqz (call $count_cuts (local.get $listed)))))
  (global.get $CUT))

;; Whether any of the first `most` turns from this position is cut.
(func $has_a_cut (param $number i32) (param $most i32) (result i32)
  (global.set $source (global.get $SEARCH))
  (call $first_way (local.get $number))
  (loop $turns
    (if (global.get $cuts) (then (return (i32.const 1))))
    (local.set $most (i32.sub (local.get $most) (i32.const 1)))
    (if (i32.and (call $next_branch (global.get $tape_start)) (i32.gt_s (local.get $most) (i32.const 0)))
      (then (call $next_way) (br $turns))))
  (i32.const 0))

;; For each position, writes 64 bits to `seen`: one is set for each board that a turn can leave, by its hash.
;; They are 0 if there are more than `most` turns. If `swapped`, the last two seats count as each other's.
(func $endings (param $number i32) (param $end i32) (param $most i32) (param $swapped i32)
  (local $at i32) (local $boards i64) (local $turns i32)
  (global.set $source (global.get $SEARCH))
  (local.set $at (global.get $seen_start))
  (loop $positions
    (call $first_way (local.get $number))
    (local.set $boards (i64.const 0))
    (local.set $turns (i32.const 0))
    (loop $branches
      (local.set $boards (i64.or (local.get $boards) (i64.shl (i64.const 1) (call $board (local.get $swapped)))))
      (local.set $turns (i32.add (local.get $turns) (i32.const 1)))
      (if (call $next_branch (global.get $tape_start)) (then
        (if (i32.lt_u (local.get $turns) (local.get $most)) (then (call $next_way) (br $branches)))
        (local.set $boards (i64.const 0)))))
    (i64.store (local.get $at) (local.get $boards))
    (local.set $at (i32.add (local.get $at) (i32.const 8)))
    (local.set $number (i32.add (local.get $number) (i32.const 1)))
    (br_if $positions (i32.lt_u (local.get $number) (local.get $end)))))

;; For each position and each try from `first` up to `last`, plays one turn by chance and writes its board's hash to
;; `seen`. The luck depends on the try and on the first racer's space.
(func $samples (param $number i32) (param $end i32) (param $first i32) (param $last i32) (param $swapped i32)
  (local $at i32) (local $try i32)
  (local.set $at (global.get $seen_start))
  (loop $positions
    (local.set $try (local.get $first))
    (loop $tries
      (call $way_by_chance (local.get $number) (i32.rem_u (local.get $number) (global.get $FINISH)) (local.get $try))
      (i64.store (local.get $at) (call $board (local.get $swapped)))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (local.set $try (i32.add (local.get $try) (i32.const 1)))
      (br_if $tries (i32.lt_u (local.get $try) (local.get $last))))
    (local.set $number (i32.add (local.get $number) (i32.const 1)))
    (br_if $positions (i32.lt_u (local.get $number) (local.get $end)))))

;; A hash of each racer's space, trip, bronze and whether it has won.
(func $board (param $swapped i32) (result i64)
  (local $racer i32) (local $seat i32) (local $hash i64)
  (loop $racers
    (local.set $seat (local.get $racer))
    (if (i32.and (local.get $swapped) (i32.ge_u (i32.add (local.get $racer) (i32.const 2)) (global.get $seats)))
      (then (local.set $seat (i32.sub (i32.sub (i32.shl (global.get $seats) (i32.const 1)) (i32.const 3)) (local.get $racer)))))
    (local.set $hash (call $scramble (i64.add (local.get $hash) (i64.extend_i32_u (i32.add
      (i32.add (i32.shl (call $space (local.get $seat)) (i32.const 16)) (i32.shl (call $bronze (local.get $seat)) (i32.const 2)))
      (i32.add (i32.shl (call $tripped (local.get $seat)) (i32.const 1)) (i32.eq (call $winner) (local.get $seat))))))))
    (local.set $racer (i32.add (local.get $racer) (i32.const 1)))
    (br_if $racers (i32.lt_u (local.get $racer) (global.get $seats))))
  (local.get $hash))

;; Plays on from each position under the policy, and pauses with $CUT at one from which no try ended the race.
;; The racer in seat `finished`, unless that is 0, has crossed the line already.
;; In the second try every option is declined, since one that sets a racer back can keep chance from the line.
(func (export "play_on") (param $end i32) (param $finished i32) (param $tries i32) (param $most i32) (result i32)
  (local $tried i32) (local $played i32) (local $policy i32)
  (local.set $policy (global.get $policy))
  (loop $next
    (global.set $policy (select (global.get $NEVER) (local.get $policy) (i32.eq (local.get $tried) (i32.const 1))))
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
    (br_if $trips (local.get $seat))))

(global $laid_out (mut i32) (i32.const 0))
;; Whether `previous` holds the position as the race was taken up. Not if that took a die or a choice.
(global $is_resumed (mut i32) (i32.const 0))

;; Plays the first turn from a position.
(func $first_way (param $number i32)
  (call $lay_out (local.get $number))
  (global.set $laid_out (local.get $number))
  (drop (call $run (global.get $RESUME)))
  (global.set $is_resumed (i32.eq (global.get $tape) (global.get $tape_start)))
  (call $copy_state (global.get $previous_start) (i32.const 0))
  (drop (call $run (global.get $TURN))))

;; Plays a turn from a position with the luck of this seed and try. In every third try, options may be declined.
(func $way_by_chance (param $number i32) (param $seed i32) (param $try i32)
  (global.set $source (select (global.get $ALWAYS) (global.get $RANDOM) (i32.rem_u (local.get $try) (i32.const 3))))
  (global.set $chance (call $scramble
    (i64.or (i64.shl (i64.extend_i32_u (local.get $try)) (i64.const 32)) (i64.extend_i32_u (local.get $seed)))))
  (call $first_way (local.get $number)))

;; Plays the turn that the tape now holds, from the same position.
(func $next_way
  (local $tape i32)
  (if (global.get $is_resumed)
    (then
      (call $copy_state (i32.const 0) (global.get $previous_start))
      (global.set $tape_at (global.get $tape_start)))
    (else
      (local.set $tape (global.get $tape))
      (call $lay_out (global.get $laid_out))
      (global.set $tape (local.get $tape))
      (drop (call $run (global.get $RESUME)))))
  (drop (call $run (global.get $TURN))))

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

;; ---- The busiest calls take their numbers from `arguments`, and leave their result there. See runtime.py. ----

(func $argument (param $number i32) (result i32)
  (i32.load (i32.add (global.get $arguments_start) (i32.shl (local.get $number) (i32.const 2)))))

(func (export "sweep")
  (i32.store (global.get $arguments_start) (call $sweep
    (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
    (call $argument (i32.const 3)) (call $argument (i32.const 4)))))

(func (export "has_a_cut")
  (i32.store (global.get $arguments_start)
    (call $has_a_cut (call $argument (i32.const 0)) (call $argument (i32.const 1)))))

(func (export "endings")
  (call $endings
    (call $argument (i32.const 0)) (call $argument (i32.const 1))
    (call $argument (i32.const 2)) (call $argument (i32.const 3))))

(func (export "samples")
  (call $samples
    (call $argument (i32.const 0)) (call $argument (i32.const 1)) (call $argument (i32.const 2))
    (call $argument (i32.const 3)) (call $argument (i32.const 4))))
