;; Plays a phase while monitors watch, and keeps a few examples of each thing that they see. See watching.py.

;; Whether the table is gone round the other way, which reseats all who wait.
(global $mirrored (mut i32) (i32.const 0))
;; The racers whose powers have begun in this phase, and in this race.
(global $fired (mut i32) (i32.const 0))
(global $fired_in_race (mut i32) (i32.const 0))
;; Those who fired in a round that the loop rule cut, as against those who only led into it.
;; The highest bit is for the house rules.
(global $in_rounds (mut i32) (i32.const 0))
(global $last_house_firing (mut i32) (i32.const 0))
;; The racers who are made to do without their powers, to see which a turn needs.
(global $muted (mut i32) (i32.const 0))
;; The top of the list of the monitors that have rung in this phase.
(global $ringing (mut i32) (i32.const 0))
(global $sightings (export "sightings") (mut i32) (i32.const 0))

;; While this is not 0, each racer's luck depends on it alone, and not on who was asked before.
(global $turn_luck (mut i64) (i64.const 0))
;; 1, 2 or 3 while everybody takes the first candidate, takes the last, or declines.
(global $habit (mut i32) (i32.const 0))
;; Grows with every die, choice and reaction. It stands for time, and is the same on every machine.
(global $work (export "work") (mut i32) (i32.const 0))

(global $trial (export "trial") (mut i32) (i32.const 0))
(global $is_in_a_race (mut i32) (i32.const 0))
(global $watched_turns (export "watched_turns") (mut i32) (i32.const 0))
(global $watched_races (export "watched_races") (mut i32) (i32.const 0))
(global $phase (mut i32) (i32.const 0))
(global $phase_tape (mut i32) (i32.const 0))

;; ---- Called by the rules ----

(func $ring (param $monitor i32)
  (if (i32.eqz (i32.load (call $word (global.get $rung_start) (local.get $monitor)))) (then
    (i32.store (call $word (global.get $rung_start) (local.get $monitor)) (i32.const 1))
    (i32.store (i32.add (global.get $ringing_start) (global.get $ringing)) (local.get $monitor))
    (global.set $ringing (i32.add (global.get $ringing) (i32.const 4))))))

(func $seat_of (param $card i32) (result i32)
  (local $seat i32)
  (loop $seats
    (if (i32.eq (call $card (local.get $seat)) (local.get $card)) (then (return (i32.shl (i32.const 1) (local.get $seat)))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (global.get $seats))))
  (i32.const 0))

(func $fire (param $owner i32) (param $card i32)
  (local $lender i32)
  (global.set $fired (i32.or (global.get $fired) (i32.shl (i32.const 1) (local.get $owner))))
  (i32.store (call $word (global.get $last_firing_start) (local.get $owner)) (global.get $firings))
  (if (i32.ne (call $card (local.get $owner)) (local.get $card)) (then
    (if (local.tee $lender (call $seat_of (local.get $card))) (then
      (global.set $fired (i32.or (global.get $fired) (local.get $lender)))
      (i32.store (call $word (global.get $last_firing_start) (i32.ctz (local.get $lender))) (global.get $firings)))))))

;; The address of the number of firings that came before this entry of the chain. No entry has under 16 bytes.
(func $firings_before (param $entry i32) (result i32)
  (call $word (global.get $chain_firings_start)
    (i32.shr_u (i32.sub (local.get $entry) (global.get $chain_start)) (i32.const 4))))

(func $close_round (param $entry i32)
  (local $left i32)
  (if (i32.gt_u (global.get $last_house_firing) (i32.load (call $firings_before (local.get $entry))))
    (then (global.set $in_rounds (i32.or (global.get $in_rounds) (i32.const 0x80000000)))))
  (local.set $left (global.get $fired))
  (loop $racers
    (if (local.get $left) (then
      (if (i32.gt_u (i32.load (call $word (global.get $last_firing_start) (i32.ctz (local.get $left))))
                    (i32.load (call $firings_before (local.get $entry))))
        (then (global.set $in_rounds (i32.or (global.get $in_rounds) (i32.shl (i32.const 1) (i32.ctz (local.get $left)))))))
      (local.set $left (i32.and (local.get $left) (i32.sub (local.get $left) (i32.const 1))))
      (br $racers)))))

;; `left` has a bit for each racer, from that of `first` up.
(func $next_in_line (param $left i32) (param $first i32) (result i32)
  (if (i32.and (global.get $mirrored) (i32.ne (i32.ctz (local.get $left))
        (select (local.get $first) (i32.const 0) (i32.gt_s (local.get $first) (i32.const 0)))))
    (then (return (i32.sub (i32.const 31) (i32.clz (local.get $left))))))
  (i32.ctz (local.get $left)))

(func $watched_pick (param $site i32) (param $count i32) (param $optional i32) (param $decider i32) (param $owner i32)
    (result i32)
  (local $whose i32) (local $times i32)
  (global.set $work (i32.add (global.get $work) (i32.const 1)))
  (if (i32.and (i32.ne (global.get $habit) (i32.const 0)) (i32.ge_s (local.get $decider) (i32.const 0))) (then
    (if (i32.and (local.get $optional) (i32.eq (global.get $habit) (i32.const 3))) (then (return (local.get $count))))
    (return (select (i32.sub (local.get $count) (i32.const 1)) (i32.const 0) (i32.eq (global.get $habit) (i32.const 2))))))
  (if (i64.ne (global.get $turn_luck) (i64.const 0)) (then
    (local.set $whose (i32.add (i32.mul (local.get $site) (i32.const 37))
      (select (i32.add (local.get $owner) (i32.const 17)) (local.get $decider) (i32.lt_s (local.get $decider) (i32.const 0)))))
    (local.set $times (i32.add (global.get $asked_start) (i32.and (local.get $whose) (i32.const 255))))
    (i32.store8 (local.get $times) (i32.add (i32.load8_u (local.get $times)) (i32.const 1)))
    (if (i32.eqz (i32.load8_u (local.get $times)))
      (then (global.set $turn_luck (i64.or (call $scramble (global.get $turn_luck)) (i64.const 1)))))
    (global.set $chance (i64.add (global.get $turn_luck) (i64.shl (i64.extend_i32_u
      (i32.add (i32.shl (local.get $whose) (i32.const 8)) (i32.load8_u (local.get $times)))) (i64.const 20))))))
  (call $pick (local.get $site) (local.get $count) (local.get $optional) (local.get $decider)))

;; ---- One phase ----

(func $silence
  (loop $more
    (if (global.get $ringing) (then
      (global.set $ringing (i32.sub (global.get $ringing) (i32.const 4)))
      (i32.store (call $word (global.get $rung_start) (i32.load (i32.add (global.get $ringing_start) (global.get $ringing))))
        (i32.const 0))
      (br $more)))))

(func $play_with (param $luck i64)
  (local $at i32)
  (loop $clear
    (v128.store (i32.add (global.get $asked_start) (local.get $at)) (v128.const i64x2 0 0))
    (br_if $clear (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (i32.const 256))))
  (global.set $turn_luck (local.get $luck))
  (global.set $in_rounds (i32.const 0))
  (global.set $last_house_firing (i32.const 0))
  (call $play (global.get $phase))
  (global.set $turn_luck (i64.const 0))
  (global.set $work (i32.add (global.get $work) (i32.add (global.get $firings) (i32.const 1)))))

(func $watch (param $phase i32)
  (local $chance i64) (local $luck i64) (local $at i32) (local $has_cut i32) (local $rounds i32) (local $mover i32)
  (drop (call $below (i32.const 1)))
  (local.set $chance (global.get $chance))
  (local.set $luck (i64.or (call $scramble (i64.xor (local.get $chance) (i64.const -1))) (i64.const 1)))
  (global.set $phase (local.get $phase))
  (global.set $phase_tape (global.get $tape))
  (global.set $fired (i32.const 0))
  (call $silence)
  (call $copy_state (global.get $turn_before_start) (i32.const 0))
  (local.set $mover (call $active_racer))
  (call $play_with (local.get $luck))
  (local.set $rounds (global.get $in_rounds))
  (global.set $fired_in_race (i32.or (global.get $fired_in_race) (global.get $fired)))
  (global.set $watched_turns (i32.add (global.get $watched_turns) (i32.const 1)))
  (local.set $has_cut (global.get $cuts))
  (loop $monitors
    (if (i32.lt_u (local.get $at) (global.get $ringing)) (then
      (call $sight (i32.load (i32.add (global.get $ringing_start) (local.get $at))))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br $monitors))))
  (if (call $is_in_focus (global.get $fired)) (then
    (if (i32.load (global.get $MUST_ACT)) (then (call $see_who_acts (local.get $luck))))
    (if (local.get $has_cut) (then
      (global.set $in_rounds (local.get $rounds))
      (call $blame (global.get $LOOP) (local.get $luck))))
    (if (i32.and (i32.load (global.get $RESEATS)) (i32.gt_u (global.get $seats) (i32.const 2)))
      (then (call $blame (global.get $SEATING) (local.get $luck))))))
  (if (i32.and (i32.load (global.get $WATCHES_EXTRA_TURNS)) (i32.eq (local.get $phase) (global.get $TURN))) (then
    (if (call $is_to_move_again (local.get $mover)) (then
      (if (call $is_in_focus (global.get $fired_in_race)) (then (call $see_who_keeps_the_turn (local.get $luck))))))))
  (global.set $chance (local.get $chance)))

;; And not because nobody else is left.
(func $is_to_move_again (param $mover i32) (result i32)
  (local $seat i32)
  (if (i32.or (i32.ne (call $active_racer) (local.get $mover)) (i32.load16_u (global.get $over))) (then (return (i32.const 0))))
  (loop $seats
    (if (i32.and (i32.ne (local.get $seat) (local.get $mover)) (i32.lt_u (call $space (local.get $seat)) (global.get $FINISH)))
      (then (return (i32.const 1))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (global.get $seats))))
  (i32.const 0))

;; Plays two turns from where the phase began, under each habit and with four runs of luck. It leaves all as it was.
(func $see_who_keeps_the_turn (param $luck i64)
  (local $tape i32) (local $fired i32) (local $firings i32) (local $mover i32) (local $turns i32)
  (local.set $tape (global.get $tape))
  (local.set $fired (global.get $fired))
  (local.set $firings (global.get $firings))
  (local.set $mover (call $active_racer))
  (call $copy_state (global.get $turn_played_start) (i32.const 0))
  (loop $habits
    (global.set $habit (i32.add (global.get $habit) (i32.const 1)))
    (local.set $turns (i32.const 0))
    (loop $more
      (if (i32.eqz (i32.and (local.get $turns) (i32.const 1)))
        (then (call $copy_state (i32.const 0) (global.get $turn_before_start))))
      (call $play_with (local.tee $luck (i64.or (call $scramble (local.get $luck)) (i64.const 1))))
      (global.set $tape (local.get $tape))
      (if (call $is_to_move_again (local.get $mover))
        (then (br_if $more (i32.lt_u (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (i32.const 8))))))
    (br_if $habits (i32.and (i32.lt_u (local.get $turns) (i32.const 8)) (i32.lt_u (global.get $habit) (i32.const 3)))))
  (global.set $habit (i32.const 0))
  (call $copy_state (i32.const 0) (global.get $turn_played_start))
  (global.set $fired (local.get $fired))
  (global.set $firings (local.get $firings))
  (if (i32.eq (local.get $turns) (i32.const 8)) (then (call $sight (global.get $KEEPS_THE_TURN)))))

;; Sees whether the phase that was just played shows a loop, or that the seating decides, and with which racers' powers
;; alone it still does. Those of the focus are the last to be done without. It leaves all as it was.
(func $blame (param $trouble i32) (param $luck i64)
  (local $tape i32) (local $fired i32) (local $firings i32) (local $left i32) (local $needed i32) (local $racer i32)
  (local $seen i32) (local $round i32) (local $in_rounds i32)
  (local.set $in_rounds (global.get $in_rounds))
  (local.set $tape (global.get $tape))
  (local.set $fired (global.get $fired))
  (local.set $firings (global.get $firings))
  (call $copy_state (global.get $turn_played_start) (i32.const 0))
  (local.set $seen (if (result i32) (i32.eq (local.get $trouble) (global.get $LOOP))
    (then (global.get $LOOP)) (else (call $reseated (local.get $luck)))))
  (local.set $needed (global.get $fired))
  (if (i32.ge_s (local.get $seen) (i32.const 0)) (then
    (loop $rounds
      (local.set $left (local.get $needed))
      (loop $racers
        (local.set $racer (i32.and (local.get $left) (i32.sub (i32.const 0) (local.get $left))))
        (local.set $left (i32.xor (local.get $left) (local.get $racer)))
        (if (i32.and (i32.ne (i32.and (local.get $racer) (local.get $needed)) (i32.const 0))
                     (i32.eq (call $count_in_focus (local.get $racer)) (local.get $round))) (then
          (global.set $muted (i32.or (global.get $muted) (local.get $racer)))
          (global.set $tape (local.get $tape))
          (global.set $fired (i32.const 0))
          (call $play_again (local.get $luck))
          (if (if (result i32) (i32.eq (local.get $trouble) (global.get $LOOP))
                (then (global.get $cuts)) (else (i32.eq (call $reseated (local.get $luck)) (local.get $seen))))
            (then (local.set $needed (global.get $fired)) (local.set $in_rounds (global.get $in_rounds)))
            (else (global.set $muted (i32.xor (global.get $muted) (local.get $racer)))))))
        (br_if $racers (local.get $left)))
      (br_if $rounds (i32.lt_u (local.tee $round (i32.add (local.get $round) (i32.const 1))) (i32.const 2))))))
  (global.set $muted (i32.const 0))
  (call $copy_state (i32.const 0) (global.get $turn_played_start))
  (global.set $tape (local.get $tape))
  (global.set $firings (local.get $firings))
  (global.set $fired (local.get $needed))
  (global.set $in_rounds (local.get $in_rounds))
  (if (i32.ge_s (local.get $seen) (i32.const 0)) (then (call $sight (local.get $seen))))
  (global.set $fired (local.get $fired)))

;; Plays the phase again without each power of the focus, and counts those without which it ends otherwise.
(func $see_who_acts (param $luck i64)
  (local $tape i32) (local $fired i32) (local $firings i32) (local $seat i32) (local $acting i32)
  (local.set $tape (global.get $tape))
  (local.set $fired (global.get $fired))
  (local.set $firings (global.get $firings))
  (call $copy_state (global.get $turn_after_start) (i32.const 0))
  (loop $seats
    (global.set $muted (i32.shl (i32.const 1) (local.get $seat)))
    (if (call $count_in_focus (global.get $muted)) (then
      (call $play_again (local.get $luck))
      (global.set $tape (local.get $tape))
      (local.set $acting (i32.add (local.get $acting) (call $ends_otherwise)))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (global.get $seats))))
  (global.set $muted (i32.const 0))
  (call $copy_state (i32.const 0) (global.get $turn_after_start))
  (global.set $fired (local.get $fired))
  (global.set $firings (local.get $firings))
  (if (i32.ge_u (local.get $acting) (i32.load (global.get $MUST_ACT))) (then (call $sight (global.get $INTERACTION)))))

(func $play_again (param $luck i64)
  (call $copy_state (i32.const 0) (global.get $turn_before_start))
  (if (global.get $muted) (then (call $find_holders)))
  (call $play_with (local.get $luck)))

;; Plays the phase again with the waiting racers in the opposite order. Gives the trouble, or -1 if it ends alike.
(func $reseated (param $luck i64) (result i32)
  (local $is_placed i32) (local $places i32)
  (local.set $places (call $places))
  (call $copy_state (global.get $turn_after_start) (i32.const 0))
  (call $copy_state (i32.const 0) (global.get $turn_before_start))
  (local.set $is_placed (i32.ne (local.get $places) (call $places)))
  (global.set $mirrored (i32.const 1))
  (call $play_again (local.get $luck))
  (global.set $mirrored (i32.const 0))
  (if (i32.eqz (call $ends_otherwise)) (then (return (i32.const -1))))
  (select (global.get $SEATING_AT_THE_LINE) (global.get $SEATING)
    (i32.or (local.get $is_placed) (i32.ne (local.get $places) (call $places)))))

;; Whether one of the compared variables is not as it is in `turn_after`.
(func $ends_otherwise (result i32)
  (local $at i32) (local $differs v128)
  (loop $vectors
    (local.set $differs (v128.or (local.get $differs) (v128.and
      (v128.load (i32.add (global.get $compared_start) (local.get $at)))
      (v128.xor (v128.load (local.get $at)) (v128.load (i32.add (global.get $turn_after_start) (local.get $at)))))))
    (br_if $vectors (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (global.get $RACE_BYTES))))
  (v128.any_true (local.get $differs)))

(func $places (result i32)
  (i32.add (i32.shl (call $winner) (i32.const 8)) (call $runner_up)))

;; How many of these racers have a card of the focus.
(func $count_in_focus (param $racers i32) (result i32)
  (local $count i32)
  (loop $more
    (if (local.get $racers) (then
      (local.set $count (i32.add (local.get $count)
        (i32.load offset=4 (call $word (global.get $focus_start) (call $card (i32.ctz (local.get $racers)))))))
      (local.set $racers (i32.and (local.get $racers) (i32.sub (local.get $racers) (i32.const 1))))
      (br $more))))
  (local.get $count))

(func $is_in_focus (param $racers i32) (result i32)
  (i32.ge_u (call $count_in_focus (local.get $racers)) (i32.load (global.get $FOCUS_NEEDED))))

;; ---- What was seen ----

;; A monitor's mode is 0 to count only, 1 to keep examples, and 2 or 3 to do both only where the focus has fired in
;; this phase or in this race.
(func $sight (param $monitor i32)
  (local $mode i32) (local $fired i32) (local $row i32)
  (local.set $mode (i32.load (call $word (global.get $modes_start) (local.get $monitor))))
  (local.set $fired (select (global.get $fired_in_race) (global.get $fired) (i32.eq (local.get $mode) (i32.const 3))))
  (if (i32.ge_u (local.get $mode) (i32.const 2))
    (then (if (i32.eqz (call $is_in_focus (local.get $fired))) (then (return)))))
  (local.set $row (i32.add (global.get $rang_start) (i32.shl (local.get $monitor) (i32.const 4))))
  (i32.store offset=4 (local.get $row) (i32.add (i32.load offset=4 (local.get $row)) (i32.const 1)))
  (if (i32.and (global.get $is_in_a_race) (i32.ne (i32.load offset=8 (local.get $row)) (global.get $watched_races))) (then
    (i32.store (local.get $row) (i32.add (i32.load (local.get $row)) (i32.const 1)))
    (i32.store offset=8 (local.get $row) (global.get $watched_races))))
  (if (i32.eqz (local.get $mode)) (then (return)))
  ;; Turns in which many powers fire are countless, and say little that smaller ones do not.
  (if (i32.gt_u (i32.popcnt (local.get $fired)) (i32.const 3)) (then
    (if (i32.ge_u (i32.load offset=12 (local.get $row)) (i32.const 60)) (then (return)))
    (i32.store offset=12 (local.get $row) (i32.add (i32.load offset=12 (local.get $row)) (i32.const 1)))))
  (if (call $is_news (local.get $monitor) (local.get $fired)) (then (call $keep (local.get $monitor) (local.get $fired)))))

;; Those of a loop's racers who are in none of its rounds, and the highest bit if a house rule is in one.
(func $only_leading_in (param $monitor i32) (param $fired i32) (result i32)
  (select (i32.and (i32.or (local.get $fired) (i32.const 0x80000000)) (i32.xor (global.get $in_rounds) (i32.const 0x7fffffff)))
    (i32.const 0)
    (i32.eq (local.get $monitor) (global.get $LOOP))))

;; Whether there are too few examples yet of this monitor, with these cards firing, on this track.
(func $is_news (param $monitor i32) (param $fired i32) (result i32)
  (local $key i64) (local $slot i32) (local $entry i32) (local $tries i32) (local $leading i32)
  (local.set $leading (call $only_leading_in (local.get $monitor) (local.get $fired)))
  (local.set $key (i64.extend_i32_u (i32.add (i32.shl (local.get $monitor) (i32.const 12))
    (i32.add (i32.or (i32.shl (global.get $track) (i32.const 1)) (i32.and (local.get $leading) (i32.const 0x80000000)))
      (global.get $is_in_a_race)))))
  (loop $racers
    (if (local.get $fired) (then
      (local.set $key (i64.add (local.get $key)
        (call $scramble (i64.extend_i32_s (i32.add (i32.shl (call $card (i32.ctz (local.get $fired))) (i32.const 1))
          (i32.add (i32.and (i32.shr_u (local.get $leading) (i32.ctz (local.get $fired))) (i32.const 1)) (i32.const 4)))))))
      (local.set $fired (i32.and (local.get $fired) (i32.sub (local.get $fired) (i32.const 1))))
      (br $racers))))
  (local.set $slot (i32.wrap_i64 (call $scramble (local.get $key))))
  (loop $probe
    (local.set $entry (i32.add (global.get $keys_start) (i32.shl
      (i32.and (i32.add (local.get $slot) (local.get $tries)) (i32.sub (global.get $KEYS) (i32.const 1))) (i32.const 4))))
    (if (i32.and (i32.ne (i32.load offset=8 (local.get $entry)) (i32.const 0)) (i64.ne (i64.load (local.get $entry)) (local.get $key)))
      (then
        (br_if $probe (i32.lt_u (local.tee $tries (i32.add (local.get $tries) (i32.const 1))) (i32.const 64)))
        (return (i32.const 0)))))
  (i64.store (local.get $entry) (local.get $key))
  (i32.store offset=8 (local.get $entry) (i32.add (i32.load offset=8 (local.get $entry)) (i32.const 1)))
  (i32.le_u (i32.load offset=8 (local.get $entry)) (i32.load (global.get $EXAMPLES))))

(func $keep (param $monitor i32) (param $fired i32)
  (local $at i32) (local $from i32) (local $bytes i32) (local $picks i32)
  (local.set $from (select (global.get $race_tape) (global.get $phase_tape) (global.get $is_in_a_race)))
  (local.set $picks (i32.shr_u (i32.sub (global.get $tape) (local.get $from)) (i32.const 3)))
  (local.set $bytes (i32.add (i32.shl (local.get $picks) (i32.const 2))
    (i32.add (global.get $SIGHTING_BYTES) (i32.add (global.get $STATE_BYTES) (global.get $RACE_BYTES)))))
  (local.set $at (i32.add (global.get $sightings_start) (global.get $sightings)))
  (if (i32.gt_u (i32.add (local.get $at) (local.get $bytes)) (global.get $sightings_end)) (then (return)))
  (global.set $sightings (i32.add (global.get $sightings) (local.get $bytes)))
  (i32.store (local.get $at) (local.get $bytes))
  (i32.store offset=4 (local.get $at) (local.get $monitor))
  (i32.store offset=8 (local.get $at) (local.get $fired))
  (i32.store offset=12 (local.get $at) (global.get $track))
  (i32.store offset=16 (local.get $at) (global.get $seats))
  (i32.store offset=20 (local.get $at) (global.get $turns))
  (i32.store offset=24 (local.get $at) (global.get $is_in_a_race))
  (i32.store offset=28 (local.get $at) (global.get $phase))
  (i32.store offset=32 (local.get $at) (i32.shr_u (i32.sub (global.get $phase_tape) (local.get $from)) (i32.const 3)))
  (i32.store offset=36 (local.get $at) (global.get $firings))
  (i32.store offset=40 (local.get $at) (call $only_leading_in (local.get $monitor) (local.get $fired)))
  (local.set $at (i32.add (local.get $at) (global.get $SIGHTING_BYTES)))
  (memory.copy (local.get $at) (global.get $seated_start) (global.get $STATE_BYTES))
  (local.set $at (i32.add (local.get $at) (global.get $STATE_BYTES)))
  (call $copy_state (local.get $at) (global.get $turn_before_start))
  (local.set $at (i32.add (local.get $at) (global.get $RACE_BYTES)))
  (loop $picks
    (if (i32.lt_u (local.get $from) (global.get $tape)) (then
      (i32.store (local.get $at) (i32.load (local.get $from)))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (local.set $from (i32.add (local.get $from) (i32.const 8)))
      (br $picks)))))

;; ---- A race ----

;; Watches turns until the race is over or has had `most`. Gives the address of the counter for the way it ended.
(func $watch_turns (param $most i32) (result i32)
  (local $suspect_at i32) (local $is_stuck i32)
  (local.set $suspect_at (global.get $FIRST_SUSPICION))
  (loop $more
    (if (i32.load16_u (global.get $over)) (then (return (global.get $RACES_FINISHED))))
    (if (i32.eq (global.get $turns) (local.get $suspect_at)) (then
      (local.set $is_stuck (call $cannot_end))
      (global.set $work (i32.add (global.get $work) (global.get $searched)))
      (if (local.get $is_stuck) (then (call $sight (global.get $ENDLESS)) (return (global.get $RACES_ENDLESS))))
      (local.set $suspect_at (i32.shl (local.get $suspect_at) (i32.const 2)))))
    (if (i32.ge_u (global.get $turns) (local.get $most)) (then
      (if (i32.eq (local.get $most) (global.get $MOST_TURNS)) (then (call $sight (global.get $DRAGS))))
      (return (global.get $RACES_TOO_LONG))))
    (global.set $turns (i32.add (global.get $turns) (i32.const 1)))
    (call $watch (global.get $TURN))
    (if (i32.load (global.get $NOTES_RESTS)) (then (call $note_rests)))
    (br $more))
  (unreachable))

(func $watch_race (param $most i32) (result i32)
  (global.set $is_in_a_race (i32.const 1))
  (global.set $fired_in_race (i32.const 0))
  (global.set $turns (i32.const 0))
  (global.set $watched_races (i32.add (global.get $watched_races) (i32.const 1)))
  (call $watch (global.get $START))
  (call $watch_turns (local.get $most)))

(func $has_worked_enough (result i32)
  (i32.gt_u (global.get $work) (i32.load (global.get $MOST_WORK))))

;; As `play_races`. It stops early, between two games, once it has done its share of work.
(func (export "watch_games") (param $end i32)
  (loop $more
    (if (i32.and (call $has_worked_enough) (i32.eqz (i32.rem_u (global.get $race) (global.get $game_length))))
      (then (return)))
    (if (i32.lt_u (global.get $race) (local.get $end)) (then
      (if (call $set_up)
        (then (call $begin_race) (call $record (call $watch_race (global.get $MOST_TURNS))))
        (else (call $skip_game)))
      (br $more)))))

;; After a trap in a watched phase.
(func (export "recover")
  (global.set $muted (i32.const 0))
  (global.set $mirrored (i32.const 0))
  (global.set $turn_luck (i64.const 0))
  (global.set $habit (i32.const 0))
  (global.set $work (i32.add (global.get $work) (i32.mul (global.get $limit) (i32.const 4))))
  (global.set $fired_in_race (i32.or (global.get $fired_in_race) (global.get $fired)))
  (call $sight (global.get $PAST_A_LIMIT)))

;; What can become of the race that is laid out. Unless `proofs_only`, it is also played on a few times.
(func (export "fate") (param $proofs_only i32) (result i32)
  (local $tries i32) (local $turns i32)
  (global.set $tape (global.get $tape_start))
  (global.set $habit (i32.const 0))
  (if (i32.load16_u (global.get $over)) (then (return (global.get $ENDS))))
  (if (call $cannot_end) (then (return (global.get $STUCK))))
  (if (local.get $proofs_only) (then (return (global.get $ENDS))))
  (loop $habits
    (global.set $habit (i32.add (global.get $habit) (i32.const 1)))
    (if (call $cannot_end) (then (global.set $habit (i32.const 0)) (return (global.get $STUCK_BY_CHOICE))))
    (br_if $habits (i32.lt_u (global.get $habit) (i32.const 3))))
  (global.set $habit (i32.const 0))
  (global.set $policy (global.get $RANDOM))
  (global.set $chance (i64.const 0))
  (call $copy_state (global.get $warmed_start) (i32.const 0))
  (loop $races
    (call $copy_state (i32.const 0) (global.get $warmed_start))
    (local.set $turns (i32.const 0))
    (loop $turns
      (global.set $tape (global.get $tape_start))
      (call $play (global.get $TURN))
      (if (i32.load16_u (global.get $over)) (then (return (global.get $ENDS))))
      (br_if $turns (i32.lt_u (local.tee $turns (i32.add (local.get $turns) (i32.const 1))) (global.get $MOST_TURNS))))
    (br_if $races (i32.lt_u (local.tee $tries (i32.add (local.get $tries) (i32.const 1))) (i32.const 2))))
  (global.get $UNENDED))
