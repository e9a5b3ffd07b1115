;; Dice and choices. Each is an index among some options, and all are written on a tape.
;;
;; WebAssembly cannot suspend a call. So a phase that needs an answer from elsewhere halts, and is played
;; again from its beginning with a longer tape. An entry is the index, then how many options a search has to
;; try there.

(global $tape_at (mut i32) (i32.const 0))
(global $tape (export "tape") (mut i32) (i32.const 0))
;; Where an index comes from once the tape has run out.
(global $source (mut i32) (i32.const 0))
(global $chance (mut i64) (i64.const 0))

;; The question at which a phase halted. Declining, where it is allowed, is the option after the candidates.
(global $site (export "site") (mut i32) (i32.const 0))
(global $count (export "count") (mut i32) (i32.const 0))
(global $optional (mut i32) (i32.const 0))
(global $decider (export "decider") (mut i32) (i32.const 0))

;; Plays a phase from the first `entries` of the tape, and stops at the first question beyond them.
(func $run_from_tape (export "run") (param $phase i32) (param $entries i32) (result i32)
  (global.set $source (global.get $HOST))
  (global.set $tape_at (global.get $tape_start))
  (global.set $tape (i32.add (global.get $tape_start) (i32.shl (local.get $entries) (i32.const 3))))
  (call $run (local.get $phase)))

;; Gives an index, or -1 to halt. A die has nobody as its decider.
(func $pick (param $site i32) (param $count i32) (param $optional i32) (param $decider i32) (result i32)
  (local $entry i32) (local $index i32)
  (local.set $entry (global.get $tape_at))
  (global.set $tape_at (i32.add (local.get $entry) (i32.const 8)))
  (if (i32.lt_u (local.get $entry) (global.get $tape)) (then (return (i32.load (local.get $entry)))))
  (if (i32.or (i32.or (i32.ge_s (local.get $decider) (i32.const 0)) (i32.gt_u (global.get $source) (global.get $NEVER)))
              (i32.or (i32.eq (local.get $count) (i32.const 1)) (i32.gt_u (local.get $entry) (global.get $tape_end))))
    (then (return (call $pick_otherwise
      (local.get $entry) (local.get $site) (local.get $count) (local.get $optional) (local.get $decider)))))
  (local.set $index (call $below (local.get $count)))
  (i32.store (local.get $entry) (local.get $index))
  (i32.store offset=4 (local.get $entry) (i32.const 1))
  (global.set $tape (global.get $tape_at))
  (local.get $index))

;; Anything but a real die, which is common enough to be spared all this.
(func $pick_otherwise (param $entry i32) (param $site i32) (param $count i32) (param $optional i32) (param $decider i32)
    (result i32)
  (local $index i32) (local $branches i32) (local $habit i32) (local $is_luck i32)
  (local.set $branches (i32.add (local.get $count) (local.get $optional)))
  (block $picked
    (block $ask
      (br_if $ask (i32.eq (global.get $source) (global.get $HOST)))
      (br_if $picked (i32.or (i32.eq (global.get $source) (global.get $SEARCH)) (i32.eq (local.get $branches) (i32.const 1))))
      (local.set $is_luck (i32.lt_s (local.get $decider) (i32.const 0)))
      (if (i32.eq (global.get $source) (global.get $FORESIGHT)) (then
        (if (i32.gt_u (global.get $HAS_SECRETS) (local.get $is_luck))
          (then (local.set $is_luck (call $is_a_blind_guess (local.get $optional) (local.get $decider)))))
        (if (local.get $is_luck) (then
          (br_if $picked (i32.le_u (i32.mul (call $breadth) (local.get $count)) (global.get $MOST_ROLLS_FORESEEN)))))))
      (local.set $branches (i32.const 1))
      (if (local.get $is_luck) (then (local.set $index (call $below (local.get $count))) (br $picked)))
      (local.set $habit (i32.add (global.get $habits_start) (i32.shl (local.get $site) (i32.const 4))))
      (if (i32.and (i32.ne (i32.load (local.get $habit)) (i32.const 0)) (i32.ne (global.get $source) (global.get $FORESIGHT)))
        (then
          (if (i32.eq (global.get $source) (global.get $LOOKAHEAD))
            (then (br_if $ask (i32.eqz (call $decides_alone (local.get $habit) (local.get $decider))))))
          (local.set $index (call $by_habit (local.get $habit) (local.get $count) (local.get $optional) (local.get $decider)))
          (br $picked)))
      (br_if $ask (i32.eq (global.get $source) (global.get $LOOKAHEAD)))
      (local.set $index (call $whim (local.get $count) (local.get $optional)))
      (br $picked))
    (global.set $site (local.get $site))
    (global.set $count (local.get $count))
    (global.set $optional (local.get $optional))
    (global.set $decider (local.get $decider))
    (global.set $status (global.get $ASKING))
    (return (i32.const -1)))
  (if (i32.gt_u (local.get $entry) (global.get $tape_end)) (then (call $give_up (global.get $TOO_DEEP))))
  (i32.store (local.get $entry) (local.get $index))
  (i32.store offset=4 (local.get $entry) (local.get $branches))
  (global.set $tape (global.get $tape_at))
  (local.get $index))

;; Turns the tape from `start` on to the next branch, as an odometer does. Gives 0 when none is left.
(func $next_branch (param $start i32) (result i32)
  (local $entry i32) (local $index i32)
  (loop $back
    (if (i32.le_u (global.get $tape) (local.get $start)) (then (return (i32.const 0))))
    (local.set $entry (i32.sub (global.get $tape) (i32.const 8)))
    (local.set $index (i32.add (i32.load (local.get $entry)) (i32.const 1)))
    (if (i32.ge_u (local.get $index) (i32.load offset=4 (local.get $entry)))
      (then (global.set $tape (local.get $entry)) (br $back))))
  (i32.store (local.get $entry) (local.get $index))
  (i32.const 1))

;; ---- Chance: the SplitMix64 generator ----

(func $scramble (param $bits i64) (result i64)
  (local.set $bits (i64.mul (i64.const 0xbf58476d1ce4e5b9)
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30)))))
  (local.set $bits (i64.mul (i64.const 0x94d049bb133111eb)
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27)))))
  (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))))

;; It scrambles in place, since wasmtime inlines no call and this one would come with every die.
(func $below (param $count i32) (result i32)
  (local $bits i64)
  (global.set $chance (local.tee $bits (i64.add (global.get $chance) (i64.const 0x9e3779b97f4a7c15))))
  (local.set $bits (i64.mul (i64.const 0xbf58476d1ce4e5b9)
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30)))))
  (local.set $bits (i64.mul (i64.const 0x94d049bb133111eb)
    (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27)))))
  (i32.wrap_i64 (i64.shr_u
    (i64.mul (i64.shr_u (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31))) (i64.const 32))
             (i64.extend_i32_u (local.get $count)))
    (i64.const 32))))
