;; Keeps from a player who looks ahead what that player cannot know, by putting a guess in its place.

;; The top of a list of this phase's secret picks: each one's entry on the tape, its options, and who made it.
(global $picks (mut i32) (i32.const 0))
;; The top of a list of those that the decider has not seen: the entry, its options, and the real index.
(global $guesses (mut i32) (i32.const 0))
;; The deciders whose secrets the one who is thinking knows, a bit each.
(global $trusted (mut i32) (i32.const 0))
;; One other deal serves for a whole race.
(global $has_guessed_deal (mut i32) (i32.const 0))

(func $keep_secret (param $options i32) (param $decider i32)
  (if (i32.ge_u (global.get $picks) (i32.add (global.get $picks_start) (global.get $picks_bytes)))
    (then (call $give_up (global.get $TOO_DEEP))))
  (i32.store (global.get $picks) (i32.sub (global.get $tape_at) (i32.const 8)))
  (i32.store offset=4 (global.get $picks) (local.get $options))
  (i32.store offset=8 (global.get $picks) (local.get $decider))
  (global.set $picks (i32.add (global.get $picks) (i32.const 12))))

;; Who has just picked in secret can only weigh each way in which the others may then choose, as if it were a die.
(func $is_a_blind_guess (param $optional i32) (param $decider i32) (result i32)
  (i32.and (i32.gt_u (global.get $picks) (global.get $picks_start))
           (i32.eqz (i32.or (local.get $optional) (call $is_known (local.get $decider))))))

(func $is_known (param $holder i32) (result i32)
  (i32.and (i32.shr_u (global.get $trusted) (local.get $holder)) (i32.const 1)))

;; Call it with the state as the open question found it. One guess serves for all its options.
(func $guess (param $phase i32) (param $start i32)
  (local $at i32)
  (global.set $trusted (call $allies (global.get $decider)))
  (call $find_unknown)
  (if (i32.lt_u (global.get $memories_start) (global.get $memories_end)) (then (call $guess_memories)))
  (global.set $guesses (global.get $guesses_start))
  (local.set $at (global.get $picks_start))
  (loop $picks
    (if (i32.lt_u (local.get $at) (global.get $picks)) (then
      (if (i32.eqz (call $is_known (i32.load offset=8 (local.get $at)))) (then
        (i64.store (global.get $guesses) (i64.load (local.get $at)))
        (i32.store offset=8 (global.get $guesses) (i32.load (i32.load (local.get $at))))
        (global.set $guesses (i32.add (global.get $guesses) (i32.const 12)))))
      (local.set $at (i32.add (local.get $at) (i32.const 12)))
      (br $picks))))
  (if (i32.gt_u (global.get $guesses) (global.get $guesses_start))
    (then (call $guess_picks (local.get $phase) (local.get $start))))
  (if (i32.gt_u (global.get $HAS_DEALS) (global.get $has_guessed_deal)) (then (call $guess_deal))))

;; Puts other picks on the tape, such that the turn comes to the same question with the same things in view.
(func $guess_picks (param $phase i32) (param $start i32)
  (local $site i32) (local $count i32) (local $optional i32) (local $decider i32) (local $end i32)
  (local $tries i32) (local $at i32) (local $fits i32)
  (local.set $site (global.get $site))
  (local.set $count (global.get $count))
  (local.set $optional (global.get $optional))
  (local.set $decider (global.get $decider))
  (local.set $end (global.get $tape_at))
  (call $veil)
  (call $copy_state (global.get $in_view_start) (i32.const 0))
  (global.set $source (global.get $HOST))
  (loop $again
    (local.set $at (global.get $guesses_start))
    (loop $picks
      (i32.store (i32.load (local.get $at)) (call $below (i32.load offset=4 (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 12)))
      (br_if $picks (i32.lt_u (local.get $at) (global.get $guesses))))
    (call $rewind (local.get $start))
    (local.set $fits (i32.eq (call $run (local.get $phase)) (global.get $ASKING)))
    (local.set $fits (i32.and
      (i32.and (local.get $fits) (i32.eq (global.get $tape_at) (local.get $end)))
      (i32.and (i32.eq (global.get $site) (local.get $site))
        (i32.and (i32.eq (global.get $count) (local.get $count)) (i32.eq (global.get $decider) (local.get $decider))))))
    (global.set $site (local.get $site))
    (global.set $count (local.get $count))
    (global.set $optional (local.get $optional))
    (global.set $decider (local.get $decider))
    (if (local.get $fits) (then
      (call $veil)
      (if (call $same (i32.const 0) (global.get $in_view_start) (global.get $RACE_BYTES)) (then (return)))))
    (local.set $tries (i32.add (local.get $tries) (i32.const 1)))
    (br_if $again (i32.lt_u (local.get $tries) (global.get $MOST_GUESSES))))
  ;; What has happened since gives the picks away.
  (call $own_up))

(func $own_up
  (loop $picks
    (if (i32.gt_u (global.get $guesses) (global.get $guesses_start)) (then
      (global.set $guesses (i32.sub (global.get $guesses) (i32.const 12)))
      (i32.store (i32.load (global.get $guesses)) (i32.load offset=8 (global.get $guesses)))
      (br $picks)))))

;; Opens the race afresh, with other luck, and keeps what that deals.
(func $guess_deal
  (global.set $has_guessed_deal (i32.const 1))
  (call $reopen)
  (global.set $tape (global.get $future))
  (global.set $tape_at (global.get $future))
  (global.set $source (global.get $RANDOM))
  (drop (call $run (global.get $START)))
  (call $keep_deal))

;; Makes up, in the region `imagined`, the picks that are remembered. Their records are laid out in secrets.py.
(func $guess_memories
  (local $record i32) (local $at i32) (local $width i32) (local $cells i32) (local $other i32) (local $value i32)
  (local.set $record (global.get $memories_start))
  (loop $records
    (if (i32.ge_u (local.get $record) (global.get $memories_end)) (then (return)))
    (local.set $at (i32.add (global.get $imagined_start) (i32.load (local.get $record))))
    (local.set $width (i32.load offset=4 (local.get $record)))
    (local.set $cells (i32.load offset=8 (local.get $record)))
    (if (i32.eq (local.get $cells) (i32.const 1))
      (then
        ;; A racer is one of those who are seated.
        (local.set $value (i32.load offset=16 (local.get $record)))
        (call $set_cell (local.get $at) (local.get $width) (i32.add (i32.load offset=12 (local.get $record))
          (call $below (select (local.get $value) (global.get $seats) (local.get $value))))))
      (else
        (memory.copy (local.get $at) (i32.load (local.get $record)) (i32.mul (local.get $width) (local.get $cells)))
        (loop $shuffle
          (local.set $other (i32.add (local.get $at) (i32.mul (local.get $width) (call $below (local.get $cells)))))
          (local.set $value (i32.load (local.get $at)))
          (call $set_cell (local.get $at) (local.get $width) (i32.load (local.get $other)))
          (call $set_cell (local.get $other) (local.get $width) (local.get $value))
          (local.set $at (i32.add (local.get $at) (local.get $width)))
          (br_if $shuffle (local.tee $cells (i32.sub (local.get $cells) (i32.const 1)))))))
    (local.set $record (i32.add (local.get $record) (i32.const 20)))
    (br $records)))

(func $set_cell (param $at i32) (param $width i32) (param $value i32)
  (if (i32.eq (local.get $width) (i32.const 2))
    (then (i32.store16 (local.get $at) (local.get $value)))
    (else (i32.store (local.get $at) (local.get $value)))))
