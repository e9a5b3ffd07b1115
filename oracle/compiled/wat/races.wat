;; Plays a batch of races, and counts what came of them. The counters' layout is in counters.py.
;; A race depends only on the seed and the numbers of its game's races, so batches can be cut anywhere
;; between two games.

(global $race (export "race") (mut i32) (i32.const 0))
(global $turns (export "turns") (mut i32) (i32.const 0))
(global $has_cut (mut i32) (i32.const 0))
(global $longest (mut i32) (i32.const 0))
(global $longest_turn (mut i32) (i32.const 0))

(global $starter (mut i32) (i32.const 0))
;; The counter for the way in which the last race ended.
(global $ending (export "ending") (mut i32) (i32.const 0))

(func (export "play_races") (param $end i32)
  (loop $more
    (if (i32.lt_u (global.get $race) (local.get $end)) (then
      (if (call $set_up)
        (then (call $begin_race) (call $record (call $run_race (global.get $START))))
        (else (call $skip_game)))
      (br $more)))))

;; After a trap. The state is lost, so the race counts as one in which nobody left Start.
(func (export "abandon_race")
  (if (global.get $is_seated)
    (then (call $sit_down_again) (call $begin_race) (call $record (global.get $RACES_PAST_A_LIMIT)))
    (else (call $skip_game))))

(func $skip_game
  (loop $more
    (call $occur (global.get $RACES_UNPLAYABLE))
    (global.set $race (i32.add (global.get $race) (i32.const 1)))
    (br_if $more (i32.rem_u (global.get $race) (global.get $game_length)))))

(func $begin_race
  (local $seat i32)
  (loop $seats
    (i32.store (call $word (global.get $opening_takings_start) (local.get $seat)) (call $takings (local.get $seat)))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $seats (i32.lt_u (local.get $seat) (global.get $seats))))
  (global.set $starter (call $active_racer))
  (global.set $turns (i32.const 0))
  (global.set $longest (i32.const 0))
  (if (global.get $has_cut) (then
    (global.set $has_cut (i32.const 0))
    (memory.fill (global.get $race_cuts_start) (i32.const 0) (global.get $race_cuts_bytes)))))

;; Plays the race that is laid out to its end. Gives the winner and the runner-up in a byte each, counted
;; from nobody, or -1 if it did not end.
(func (export "play_out") (param $seed i32) (result i32)
  (global.set $chance (call $scramble (i64.extend_i32_u (local.get $seed))))
  (global.set $tape (global.get $tape_start))
  (global.set $turns (i32.const 0))
  (global.set $has_guessed_deal (i32.const 0))
  (if (i32.ne (call $run_race (global.get $TURN)) (global.get $RACES_FINISHED)) (then (return (i32.const -1))))
  (i32.or (i32.add (call $winner) (i32.const 1)) (i32.shl (i32.add (call $runner_up) (i32.const 1)) (i32.const 8))))

;; Plays on from the state in memory, first by the tape and then by the policy, which must not be one that looks ahead.
;; Its arguments are in memory: how many entries the tape has, how many turns to play, and a seed.
(func (export "play_turns")
  (local $left i32)
  (local.set $left (i32.load offset=4 (global.get $arguments_start)))
  (global.set $chance (call $scramble (i64.load32_u offset=8 (global.get $arguments_start))))
  (global.set $source (global.get $policy))
  (global.set $tape_at (global.get $tape_start))
  (global.set $tape (i32.add (global.get $tape_start) (i32.shl (i32.load (global.get $arguments_start)) (i32.const 3))))
  (loop $more
    (drop (call $run (global.get $TURN)))
    (br_if $more (i32.and (i32.eqz (i32.load16_u (global.get $over)))
      (i32.gt_s (local.tee $left (i32.sub (local.get $left) (i32.const 1))) (i32.const 0))))))

;; ---- A race ----

;; Gives the address of the counter for the way in which it ended.
(func $run_race (param $phase i32) (result i32)
  (local $suspect_at i32)
  (local.set $suspect_at (global.get $FIRST_SUSPICION))
  (loop $more
    (call $play (local.get $phase))
    (if (global.get $cuts) (then (call $note_cuts)))
    (if (i32.gt_u (global.get $firings) (global.get $longest)) (then
      (global.set $longest (global.get $firings))
      (global.set $longest_turn (global.get $turns))))
    (if (i32.load16_u (global.get $over)) (then (return (global.get $RACES_FINISHED))))
    (if (i32.eq (global.get $turns) (local.get $suspect_at)) (then
      (if (call $cannot_end) (then (return (global.get $RACES_ENDLESS))))
      (local.set $suspect_at (i32.shl (local.get $suspect_at) (i32.const 1)))))
    (if (i32.eq (global.get $turns) (global.get $MOST_TURNS)) (then (return (global.get $RACES_TOO_LONG))))
    (global.set $turns (i32.add (global.get $turns) (i32.const 1)))
    (local.set $phase (global.get $TURN))
    (br $more))
  (unreachable))

(func $note_cuts
  (local $at i32) (local $noted i32)
  (global.set $has_cut (i32.const 1))
  (loop $clauses
    (local.set $noted (i32.add (global.get $race_cuts_start) (local.get $at)))
    (i32.store (local.get $noted)
      (i32.or (i32.load (local.get $noted)) (i32.load (i32.add (global.get $cut_clauses_start) (local.get $at)))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $clauses (i32.lt_u (local.get $at) (global.get $cut_clauses_bytes)))))

;; ---- After a race ----

(func $record (param $ending i32)
  (local $seat i32) (local $row i32) (local $gained i64)
  (global.set $ending (local.get $ending))
  (if (i32.and (global.get $in_games) (i32.eq (local.get $ending) (global.get $RACES_ENDLESS)))
    (then (call $play (global.get $CALL_OFF))))
  (call $occur (local.get $ending))
  (call $add (global.get $TURNS_PLAYED) (i64.extend_i32_u (global.get $turns)))
  (if (i32.eq (local.get $ending) (global.get $RACES_FINISHED))
    (then (call $add (i32.add (global.get $LENGTHS) (i32.shl (global.get $turns) (i32.const 3))) (i64.const 1))))
  (loop $seats
    (local.set $row (call $row (call $card (local.get $seat))))
    (local.set $gained (i64.extend_i32_s (i32.sub
      (call $takings (local.get $seat)) (i32.load (call $word (global.get $opening_takings_start) (local.get $seat))))))
    (call $add (i32.add (local.get $row) (global.get $CARD_RACES)) (i64.const 1))
    (if (i32.eq (call $winner) (local.get $seat))
      (then
        (call $add (i32.add (local.get $row) (global.get $CARD_FIRST)) (i64.const 1))
        (call $add (i32.add (global.get $SEATS) (i32.shl (i32.rem_u
          (i32.sub (i32.add (local.get $seat) (global.get $seats)) (global.get $starter)) (global.get $seats))
          (i32.const 3))) (i64.const 1))))
    (if (i32.eq (call $runner_up) (local.get $seat))
      (then (call $add (i32.add (local.get $row) (global.get $CARD_SECOND)) (i64.const 1))))
    (if (i64.ne (local.get $gained) (i64.const 0)) (then
      (call $add (i32.add (local.get $row) (global.get $CARD_BRONZE)) (local.get $gained))
      (call $add (i32.add (local.get $row) (global.get $CARD_BRONZE_SQUARED))
        (i64.mul (local.get $gained) (local.get $gained)))))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $seats (i32.lt_u (local.get $seat) (global.get $seats))))
  (if (global.get $has_cut) (then (call $record_cuts)))
  (call $record_chain)
  (if (global.get $featured) (then (call $record_pairs)))
  (if (global.get $players) (then (call $record_winner)))
  (if (global.get $in_games) (then (call $settle)))
  (global.set $race (i32.add (global.get $race) (i32.const 1))))

;; For each featured card that ran: one more race beside each other card, and perhaps one more win.
(func $record_pairs
  (local $own i32) (local $seat i32) (local $other i32) (local $pair i32)
  (loop $featured
    (local.set $seat (i32.const 0))
    (loop $seats
      (if (i32.eq (call $card (local.get $seat)) (i32.load (call $word (global.get $pool_start) (local.get $own)))) (then
        (local.set $other (i32.const 0))
        (loop $others
          (if (i32.and (i32.ne (local.get $other) (local.get $seat)) (i32.ge_s (call $card (local.get $other)) (i32.const 0))) (then
            (local.set $pair (i32.add (global.get $PAIRS) (i32.shl
              (i32.add (i32.mul (local.get $own) (global.get $PAIRS_ROW)) (call $card (local.get $other))) (i32.const 4))))
            (call $add (local.get $pair) (i64.const 1))
            (call $add (i32.add (local.get $pair) (i32.const 8)) (i64.extend_i32_u (i32.eq (call $winner) (local.get $seat))))))
          (local.set $other (i32.add (local.get $other) (i32.const 1)))
          (br_if $others (i32.lt_u (local.get $other) (global.get $seats))))))
      (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
      (br_if $seats (i32.lt_u (local.get $seat) (global.get $seats))))
    (local.set $own (i32.add (local.get $own) (i32.const 1)))
    (br_if $featured (i32.and (i32.lt_u (local.get $own) (global.get $featured)) (i32.lt_u (local.get $own) (global.get $PAIRED))))))

(func $record_cuts
  (local $at i32)
  (call $occur (global.get $RACES_WITH_A_CUT))
  (loop $clauses
    (if (i32.load (i32.add (global.get $race_cuts_start) (local.get $at)))
      (then (call $occur (i32.add (global.get $CLAUSES_CUT) (i32.shl (local.get $at) (i32.const 2))))))
    (local.set $at (i32.add (local.get $at) (i32.const 4)))
    (br_if $clauses (i32.lt_u (local.get $at) (global.get $race_cuts_bytes)))))

;; The table is kept longest first, and among equals the earliest race stays.
(func $record_chain
  (local $entry i32) (local $seat i32)
  (local.set $entry (global.get $LAST_CHAIN))
  (if (i32.le_u (global.get $longest) (i32.load (local.get $entry))) (then (return)))
  (loop $up
    (if (i32.gt_u (local.get $entry) (global.get $CHAINS)) (then
      (if (i32.gt_u (global.get $longest) (i32.load (i32.sub (local.get $entry) (global.get $CHAIN_BYTES)))) (then
        (memory.copy (local.get $entry) (i32.sub (local.get $entry) (global.get $CHAIN_BYTES)) (global.get $CHAIN_BYTES))
        (local.set $entry (i32.sub (local.get $entry) (global.get $CHAIN_BYTES)))
        (br $up))))))
  (i64.store (local.get $entry) (i64.extend_i32_u (global.get $longest)))
  (i64.store offset=8 (local.get $entry) (i64.extend_i32_u (global.get $race)))
  (i64.store offset=16 (local.get $entry) (i64.extend_i32_u (global.get $longest_turn)))
  (i64.store offset=24 (local.get $entry) (i64.extend_i32_u (global.get $track)))
  (loop $seats
    (i64.store offset=32 (i32.add (local.get $entry) (i32.shl (local.get $seat) (i32.const 3)))
      (i64.extend_i32_s (call $card (local.get $seat))))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $seats (i32.lt_u (local.get $seat) (global.get $seats)))))

;; ---- Counters ----

(func $add (param $counter i32) (param $amount i64)
  (i64.store (local.get $counter) (i64.add (i64.load (local.get $counter)) (local.get $amount))))

;; Counts this race, and keeps the number of the first that was counted there.
(func $occur (param $counter i32)
  (if (i64.eqz (i64.load (local.get $counter)))
    (then (i64.store offset=8 (local.get $counter) (i64.extend_i32_u (global.get $race)))))
  (call $add (local.get $counter) (i64.const 1)))

(func $row (param $card i32) (result i32)
  (i32.add (global.get $CARDS) (i32.mul (i32.add (local.get $card) (i32.const 1)) (global.get $CARD_BYTES))))

(func $word (param $table i32) (param $index i32) (result i32)
  (i32.add (local.get $table) (i32.shl (local.get $index) (i32.const 2))))
