;; A burst of watched trials. Each seats some given cards among others, and plays their race from Start. It may then
;; break off, scatter the racers over the track, and play on from there. The settings are named in watching.py.

(func (export "watch_trials")
  (loop $more
    (if (i32.and (i32.lt_u (global.get $trial) (i32.load (global.get $LAST_TRIAL))) (i32.eqz (call $has_worked_enough))) (then
      (global.set $chance (call $scramble (i64.add (global.get $seed) (i64.extend_i32_u (global.get $trial)))))
      (global.set $trial (i32.add (global.get $trial) (i32.const 1)))
      (call $seat_a_trial (i32.sub (global.get $trial) (i32.const 1)))
      (if (i32.load (global.get $SCATTERS))
        (then (call $scatter_and_watch))
        (else (drop (call $watch_race (global.get $MOST_TURNS)))))
      (br $more)))))

(func $between (param $low i32) (param $high i32) (result i32)
  (i32.add (local.get $low) (call $below (i32.add (i32.sub (local.get $high) (local.get $low)) (i32.const 1)))))

(func $seat_a_trial (param $number i32)
  (local $seats i32) (local $at i32) (local $size i32) (local $line_up i32) (local $card i32) (local $seat i32)
  (memory.copy (i32.const 0) (i32.add (global.get $openings_start)
    (i32.mul (call $below (i32.load (global.get $OPENINGS))) (global.get $STATE_BYTES))) (global.get $STATE_BYTES))
  (local.set $size (i32.load (global.get $LINE_UP_SIZE)))
  (local.set $line_up (call $word (global.get $pinned_start)
    (i32.mul (i32.rem_u (local.get $number) (i32.load (global.get $LINE_UPS))) (local.get $size))))
  (local.set $seats (call $between (i32.load (global.get $FEWEST_SEATS)) (i32.load (global.get $MOST_SEATS))))
  (loop $seats
    (local.set $card (i32.const -1))
    (if (i32.lt_u (local.get $at) (local.get $size))
      (then (local.set $card (i32.load (call $word (local.get $line_up) (local.get $at)))))
      (else (if (i32.load (global.get $OTHER_CARDS)) (then (local.set $card (call $another_card (local.get $at)))))))
    (local.set $seat (local.get $at))
    (if (i32.eqz (i32.load (global.get $IS_SEATED_AS_GIVEN))) (then
      (local.set $seat (call $between (i32.const 0) (local.get $at)))
      (call $set_card (local.get $at) (call $card (local.get $seat)))))
    (call $set_card (local.get $seat) (local.get $card))
    (br_if $seats (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 1))) (local.get $seats))))
  (call $seat (call $agreed_track (i32.div_u (local.get $number) (i32.load (global.get $LINE_UPS)))) (local.get $seats))
  (memory.copy (global.get $seated_start) (i32.const 0) (global.get $STATE_BYTES))
  (global.set $tape (global.get $tape_start))
  (global.set $race_tape (global.get $tape)))

;; One of the pool that none of the first `seated` has, or a blank if many draws find none.
(func $another_card (param $seated i32) (result i32)
  (local $card i32) (local $tries i32) (local $seat i32)
  (loop $draws
    (if (i32.gt_u (local.tee $tries (i32.add (local.get $tries) (i32.const 1))) (i32.const 80)) (then (return (i32.const -1))))
    (local.set $card (i32.load (call $word (global.get $pool_start) (call $below (i32.load (global.get $OTHER_CARDS))))))
    (local.set $seat (i32.const 0))
    (loop $seats
      (if (i32.lt_u (local.get $seat) (local.get $seated)) (then
        (br_if $draws (i32.eq (call $card (local.get $seat)) (local.get $card)))
        (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
        (br $seats)))))
  (local.get $card))

;; The race so far gives the cards memories that they can really have.
(func $scatter_and_watch
  (local $left i32)
  (drop (call $watch_race (call $between (i32.const 0) (i32.load (global.get $WARM_TURNS)))))
  (if (i32.load16_u (global.get $over)) (then
    (if (i32.eqz (global.get $turns)) (then (return)))
    (call $copy_state (i32.const 0) (global.get $turn_before_start))))
  (call $copy_state (global.get $warmed_start) (i32.const 0))
  (global.set $is_in_a_race (i32.const 0))
  (local.set $left (i32.load (global.get $SCATTERS)))
  (loop $positions
    (call $copy_state (i32.const 0) (global.get $warmed_start))
    (global.set $tape (global.get $tape_start))
    (call $scatter)
    (call $edit)
    (if (call $is_lawful) (then
      (call $play (global.get $RESUME))
      (global.set $turns (i32.const 0))
      (drop (call $watch_turns
        (select (global.get $MOST_TURNS) (i32.load (global.get $SCATTERED_TURNS)) (i32.load (global.get $PLAYS_ON)))))))
    (br_if $positions (local.tee $left (i32.sub (local.get $left) (i32.const 1))))))

;; The address of a byte that is 1 if no racer has been seen on this space between two turns, as on an arrow.
(func $restless (param $space i32) (result i32)
  (i32.add (i32.add (global.get $restless_start) (local.get $space))
    (i32.mul (global.get $track) (i32.add (global.get $FINISH) (i32.const 1)))))

(func $note_rests
  (local $seat i32)
  (loop $seats
    (if (i32.lt_u (call $space (local.get $seat)) (global.get $FINISH))
      (then (i32.store8 (call $restless (call $space (local.get $seat))) (i32.const 0))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (global.get $seats)))))

;; On that space, or the nearest behind it on which a racer can rest.
(func $put (param $seat i32) (param $space i32)
  (loop $back
    (if (i32.gt_s (local.get $space) (i32.const 0)) (then
      (if (i32.load8_u (call $restless (local.get $space)))
        (then (local.set $space (i32.sub (local.get $space) (i32.const 1))) (br $back))))))
  (call $set_space (local.get $seat) (select (local.get $space) (i32.const 0) (i32.gt_s (local.get $space) (i32.const 0)))))

;; Powers need company, so those on the track mostly stand close together. One of them is to move, often towards the rest.
(func $scatter
  (local $centre i32) (local $spread i32) (local $seat i32) (local $space i32) (local $running i32)
  (local.set $centre (i32.load (global.get $CENTRE)))
  (if (i32.lt_s (local.get $centre) (i32.const 0)) (then
    (local.set $centre (call $below (global.get $FINISH)))
    ;; The line has rules of its own.
    (if (i32.eqz (call $below (i32.const 8))) (then (local.set $centre (i32.sub (global.get $FINISH) (i32.const 1)))))))
  (local.set $spread (i32.load (global.get $SPREAD)))
  (if (i32.lt_s (local.get $spread) (i32.const 0)) (then (local.set $spread (i32.add (i32.const 1) (call $below (i32.const 4))))))
  (loop $seats
    (if (i32.lt_u (call $space (local.get $seat)) (global.get $FINISH)) (then
      (local.set $space (if (result i32) (call $below (i32.const 8))
        (then (call $between (i32.sub (local.get $centre) (local.get $spread)) (i32.add (local.get $centre) (local.get $spread))))
        (else (call $below (global.get $FINISH)))))
      (if (i32.ge_u (local.get $space) (global.get $FINISH)) (then (local.set $space (local.get $centre))))
      (call $put (local.get $seat) (local.get $space))
      (if (i32.eqz (call $below (local.tee $running (i32.add (local.get $running) (i32.const 1)))))
        (then (call $set_active_racer (local.get $seat))))))
    (br_if $seats (i32.lt_u (local.tee $seat (i32.add (local.get $seat) (i32.const 1))) (global.get $seats))))
  (if (i32.and (i32.ne (local.get $running) (i32.const 0)) (i32.eqz (call $below (i32.const 4))))
    (then (call $put (call $active_racer) (i32.sub (local.get $centre) (call $between (i32.const 1) (i32.const 6)))))))

;; An edit is an address, a width in bytes and a value.
(func $edit
  (local $at i32) (local $end i32)
  (local.set $at (global.get $edits_start))
  (local.set $end (i32.add (local.get $at) (i32.mul (i32.load (global.get $EDITS)) (i32.const 12))))
  (if (i32.eq (local.get $at) (local.get $end)) (then (return)))
  (loop $edits
    (if (call $below (i32.const 8)) (then
      (if (i32.eq (i32.load offset=4 (local.get $at)) (i32.const 2))
        (then (i32.store16 (i32.load (local.get $at)) (i32.load offset=8 (local.get $at))))
        (else (i32.store (i32.load (local.get $at)) (i32.load offset=8 (local.get $at)))))))
    (br_if $edits (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 12))) (local.get $end))))
  (call $find_holders))
