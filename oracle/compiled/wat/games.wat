;; Seats the races of a batch: single ones by lot, and those of whole games by the phases of the series.
;; It does between those phases what `Table.after` does in engine/series.py.

(global $seed (export "seed") (mut i64) (i64.const 0))
(global $pool_size (export "pool_size") (mut i32) (i32.const 0))
;; So many of the pool are in play, and among them is one of its first `featured` cards.
(global $needed (export "needed") (mut i32) (i32.const 0))
(global $featured (export "featured") (mut i32) (i32.const 0))
;; With none, the rules say which track is run.
(global $track_count (export "track_count") (mut i32) (i32.const 0))
(global $in_games (export "in_games") (mut i32) (i32.const 0))
;; For whom racers score. In single races there are none, unless the players are apart from the racers.
(global $players (export "players") (mut i32) (i32.const 0))
;; 1 for single races.
(global $game_length (export "game_length") (mut i32) (i32.const 0))

;; Whether the region `seated` holds the race in hand as it began, and where on the tape it began.
(global $is_seated (mut i32) (i32.const 0))
(global $race_tape (export "race_tape") (mut i32) (i32.const 0))
;; The top of a list with each racer of this game: the address of its card's counters, and its seat's owner.
(global $entered (mut i32) (i32.const 0))

;; Gives 0 if the rules give the game up.
(func $set_up (result i32)
  (local $leg i32) (local $seat i32)
  (global.set $chance (call $scramble (i64.add (global.get $seed) (i64.extend_i32_u (global.get $race)))))
  (global.set $tape (global.get $tape_start))
  (global.set $is_seated (i32.const 0))
  (local.set $leg (i32.rem_u (global.get $race) (global.get $game_length)))
  (if (i32.eqz (local.get $leg)) (then
    (memory.copy (i32.const 0) (global.get $opening_start) (global.get $STATE_BYTES))
    (call $shuffle)))
  (if (global.get $in_games)
    (then (if (i32.eqz (call $line_up (local.get $leg))) (then (return (i32.const 0)))))
    (else
      (loop $seats
        (call $set_card (local.get $seat) (i32.load (call $word (global.get $deck_start) (local.get $seat))))
        (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
        (br_if $seats (i32.lt_u (local.get $seat) (global.get $needed))))
      (call $seat (call $agreed_track (global.get $race)) (global.get $needed))))
  (memory.copy (global.get $seated_start) (i32.const 0) (global.get $STATE_BYTES))
  (global.set $race_tape (global.get $tape))
  (global.set $is_seated (i32.const 1))
  (i32.const 1))

(func $sit_down_again
  (memory.copy (i32.const 0) (global.get $seated_start) (global.get $STATE_BYTES)))

(func $agreed_track (param $number i32) (result i32)
  (i32.load (call $word (global.get $tracks_start) (i32.rem_u (local.get $number) (global.get $track_count)))))

;; Shuffles just the cards that are needed to the front of the deck.
(func $shuffle
  (local $at i32) (local $among i32)
  (if (i32.eqz (global.get $needed)) (then (return)))
  (memory.copy (global.get $deck_start) (global.get $pool_start) (i32.shl (global.get $pool_size) (i32.const 2)))
  (local.set $among (select (global.get $featured) (global.get $pool_size) (global.get $featured)))
  (loop $cards
    (call $swap (call $word (global.get $deck_start) (local.get $at))
                (call $word (global.get $deck_start) (i32.add (local.get $at) (call $below (local.get $among)))))
    (if (global.get $in_games)
      (then (call $set_pile_of (i32.load (call $word (global.get $deck_start) (local.get $at))) (global.get $STOCK))))
    (local.set $at (i32.add (local.get $at) (i32.const 1)))
    (local.set $among (i32.sub (global.get $pool_size) (local.get $at)))
    (br_if $cards (i32.lt_u (local.get $at) (global.get $needed))))
  (if (global.get $featured) (then
    (call $swap (global.get $deck_start) (call $word (global.get $deck_start) (call $below (global.get $needed)))))))

(func $line_up (param $leg i32) (result i32)
  (local $seat i32)
  (call $seat (i32.const 0) (i32.const 0))
  (if (i32.eqz (local.get $leg)) (then
    (global.set $entered (global.get $entered_start))
    (call $between_races (global.get $TEAMS))))
  (if (call $game_cannot_be_played) (then (return (i32.const 0))))
  (call $clear)
  (call $between_races (global.get $LINE_UP))
  (if (call $game_cannot_be_played) (then (return (i32.const 0))))
  (loop $seats
    (call $set_card (local.get $seat) (call $entrant_in (i32.add (local.get $seat) (i32.const 1))))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $seats (i32.lt_u (local.get $seat) (call $field_size))))
  (call $seat
    (if (result i32) (global.get $track_count)
      (then (call $agreed_track (local.get $leg)))
      (else (i32.sub (call $coming_track) (i32.const 1))))
    (call $field_size))
  (call $between_races (global.get $SEAT))
  (i32.const 1))

;; Nobody looks ahead here: there is no turn to see the end of.
(func $between_races (param $phase i32)
  (global.set $tape_at (global.get $tape))
  (global.set $source (global.get $RANDOM))
  (drop (call $run (local.get $phase))))

(func $settle
  (local $seat i32) (local $chair i32)
  (global.set $is_seated (i32.const 0))
  (i32.store16 (global.get $over) (i32.const 0))
  (call $between_races (global.get $SETTLE))
  (loop $seats
    (local.set $chair (call $chair_of (local.get $seat)))
    (if (local.get $chair) (then
      (i32.store (global.get $entered) (call $row (call $card (local.get $seat))))
      (i32.store offset=4 (global.get $entered) (local.get $chair))
      (global.set $entered (i32.add (global.get $entered) (i32.const 8)))))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $seats (i32.lt_u (local.get $seat) (global.get $seats))))
  (if (i32.eqz (i32.rem_u (i32.add (global.get $race) (i32.const 1)) (global.get $game_length)))
    (then (call $record_game))))

;; The player for whom the racer scores, counted from 1, or 0.
(func $chair_of (param $seat i32) (result i32)
  (local $chair i32)
  (local.set $chair (global.get $players))
  (loop $chairs
    (if (i32.and (i32.shr_u (call $racers_of (local.get $chair)) (local.get $seat)) (i32.const 1))
      (then (return (local.get $chair))))
    (local.set $chair (i32.sub (local.get $chair) (i32.const 1)))
    (br_if $chairs (local.get $chair)))
  (i32.const 0))

(func $record_winner
  (local $chair i32)
  (if (i32.lt_s (call $winner) (i32.const 0)) (then (return)))
  (if (local.tee $chair (call $chair_of (call $winner)))
    (then (call $add (i32.add (call $player_row (local.get $chair)) (global.get $PLAYER_FIRST)) (i64.const 1)))))

(func $player_row (param $chair i32) (result i32)
  (i32.add (global.get $PLAYERS) (i32.mul (i32.sub (local.get $chair) (i32.const 1)) (global.get $PLAYER_BYTES))))

;; Each card that a winner has run has won the game too.
(func $record_game
  (local $chair i32) (local $at i32)
  (local.set $chair (global.get $players))
  (loop $chairs
    (call $add (i32.add (call $player_row (local.get $chair)) (global.get $PLAYER_POINTS))
      (i64.extend_i32_s (call $total (local.get $chair))))
    (call $add (i32.add (call $player_row (local.get $chair)) (global.get $PLAYER_GAMES_WON))
      (i64.extend_i32_u (call $has_won_game (local.get $chair))))
    (local.set $chair (i32.sub (local.get $chair) (i32.const 1)))
    (br_if $chairs (local.get $chair)))
  (local.set $at (global.get $entered_start))
  (loop $racers
    (if (i32.lt_u (local.get $at) (global.get $entered)) (then
      (call $add (i32.add (i32.load (local.get $at)) (global.get $CARD_GAMES_WON))
        (i64.extend_i32_u (call $has_won_game (i32.load offset=4 (local.get $at)))))
      (local.set $at (i32.add (local.get $at) (i32.const 8)))
      (br $racers)))))
