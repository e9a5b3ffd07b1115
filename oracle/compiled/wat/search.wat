;; Whether a race can still end, by trying every die and every choice.

;; After each state that has been seen come two links: to the previous one with the same hash, and to the
;; previous one that was still unexplored. The newest is explored first, which finds an end soonest.
(global $unexplored (mut i32) (i32.const 0))
;; Whether the last search found an end, as against giving up.
(global $found_an_end (export "found_an_end") (mut i32) (i32.const 0))
;; How many turns it played, with a long one counted as several.
(global $searched (mut i32) (i32.const 0))

;; Gives 1 only if it has seen every state that the race can reach, and none is over. It changes nothing.
(func $cannot_end (export "search_for_an_end") (result i32)
  (local $start i32) (local $top i32) (local $next i32) (local $turns i32) (local $proved i32)
  (local.set $start (global.get $tape))
  (global.set $source (global.get $SEARCH))
  (memory.fill (global.get $seen_index_start) (i32.const 0) (global.get $seen_index_bytes))
  (global.set $unexplored (i32.const 0))
  (local.set $top (call $remember (global.get $seen_start)))
  (block $unproved
    (loop $states
      (local.set $next (global.get $unexplored))
      (global.set $unexplored (i32.load offset=4 (i32.add (local.get $next) (global.get $RACE_BYTES))))
      (loop $branches
        (call $copy_state (i32.const 0) (local.get $next))
        (global.set $tape_at (local.get $start))
        (drop (call $run (global.get $TURN)))
        (br_if $unproved (i32.load16_u (global.get $over)))
        (local.set $top (call $remember (local.get $top)))
        (local.set $turns
          (i32.add (local.get $turns) (i32.add (i32.const 1) (i32.shr_u (global.get $firings) (i32.const 3)))))
        (br_if $unproved (i32.gt_u (local.get $top) (global.get $seen_end)))
        (br_if $unproved (i32.gt_u (local.get $turns) (global.get $MOST_TURNS_SEARCHED)))
        (br_if $branches (call $next_branch (local.get $start))))
      (br_if $states (global.get $unexplored)))
    (local.set $proved (i32.const 1)))
  (global.set $searched (local.get $turns))
  (global.set $found_an_end (i32.load16_u (global.get $over)))
  (call $copy_state (i32.const 0) (global.get $seen_start))
  (global.set $tape (local.get $start))
  (local.get $proved))

;; Stores the state at `top` if it is new, and gives the new top.
(func $remember (param $top i32) (result i32)
  (local $at i32) (local $head i32)
  (local.set $head (i32.add (global.get $seen_index_start) (call $hash (i32.const 0) (global.get $RACE_BYTES))))
  (local.set $at (i32.load (local.get $head)))
  (loop $known
    (if (local.get $at) (then
      (if (call $same (i32.const 0) (local.get $at) (global.get $RACE_BYTES)) (then (return (local.get $top))))
      (local.set $at (i32.load (i32.add (local.get $at) (global.get $RACE_BYTES))))
      (br $known))))
  (call $copy_state (local.get $top) (i32.const 0))
  (i32.store (i32.add (local.get $top) (global.get $RACE_BYTES)) (i32.load (local.get $head)))
  (i32.store (local.get $head) (local.get $top))
  (i32.store offset=4 (i32.add (local.get $top) (global.get $RACE_BYTES)) (global.get $unexplored))
  (global.set $unexplored (local.get $top))
  (i32.add (local.get $top) (i32.add (global.get $RACE_BYTES) (i32.const 16))))
