;; How simulated players choose. They go by the standing that the rules give, and know no card.

(global $policy (export "policy") (mut i32) (i32.const 0))
;; The first entry of the tape that lies in the future of the player who is thinking.
(global $future (mut i32) (i32.const 0))

;; A choice made without thought. A player who looks ahead expects later options to be declined.
(func $whim (param $count i32) (param $optional i32) (result i32)
  (if (local.get $optional) (then
    (if (i32.eq (global.get $source) (global.get $RANDOM))
      (then (if (call $below (i32.const 2)) (then (return (local.get $count)))))
      (else (if (i32.ne (global.get $source) (global.get $ALWAYS)) (then (return (local.get $count))))))))
  (call $below (local.get $count)))

;; Plays a phase to its end under the policy.
(func $play (param $phase i32)
  (local $start i32) (local $decisions i32)
  (local.set $start (global.get $tape))
  (global.set $tape_at (local.get $start))
  (global.set $source (global.get $policy))
  (if (i32.and (global.get $HAS_CHOICES) (i32.eq (global.get $policy) (global.get $LOOKAHEAD)))
    (then (call $copy_state (global.get $before_start) (i32.const 0))))
  (loop $again
    (if (i32.eq (call $run (local.get $phase)) (global.get $ASKING)) (then
      (call $decide (local.get $phase) (local.get $start))
      (call $rewind (local.get $start))
      ;; Each decision replays the turn so far, which a turn of endless questions could not afford.
      (local.set $decisions (i32.add (local.get $decisions) (i32.const 1)))
      (global.set $source (select (global.get $LOOKAHEAD) (global.get $NEVER)
        (i32.lt_u (local.get $decisions) (global.get $MOST_DECISIONS))))
      (br $again)))))

(func $rewind (param $start i32)
  (call $copy_state (i32.const 0) (global.get $before_start))
  (global.set $tape_at (local.get $start)))

;; How many options are as good as any, and listed in the region `best`.
(global $equals (mut i32) (i32.const 0))

(func $list_as_best (param $option i32)
  (i32.store (i32.add (global.get $best_start) (i32.shl (global.get $equals) (i32.const 2))) (local.get $option))
  (global.set $equals (i32.add (global.get $equals) (i32.const 1))))

(func $one_of_the_best (result i32)
  (i32.load (call $word (global.get $best_start) (call $below (global.get $equals)))))

;; Lists the best options of the first question beyond the tape's `entries`, and says how many they are.
(func (export "advise") (param $phase i32) (param $entries i32) (param $seed i32) (result i32)
  (local $habit i32)
  (global.set $chance (call $scramble (i64.extend_i32_u (local.get $seed))))
  (call $copy_state (global.get $before_start) (i32.const 0))
  (drop (call $run_from_tape (local.get $phase) (local.get $entries)))
  (local.set $habit (call $habit_at (global.get $site)))
  (if (call $decides_alone (local.get $habit) (global.get $decider))
    (then (drop (call $by_habit (local.get $habit) (global.get $count) (global.get $optional) (global.get $decider))))
    (else (call $decide (local.get $phase) (global.get $tape_start))))
  (global.get $equals))

;; Puts the best option of the open question on the tape. Among equals it follows its habit, acts, and picks by lot.
(func $decide (param $phase i32) (param $start i32)
  (local $entry i32) (local $option i32) (local $options i32) (local $habit i32)
  (local $real i64) (local $imagined i64) (local $gain f64) (local $highest f64) (local $worth f64)
  (local.set $entry (global.get $tape))
  (local.set $options (i32.add (global.get $count) (global.get $optional)))
  (local.set $habit (call $habit_at (global.get $site)))
  (local.set $real (global.get $chance))
  (global.set $future (i32.add (local.get $entry) (i32.const 8)))
  (if (i32.load (local.get $habit)) (then
    (loop $merits
      (i32.store (call $word (global.get $merits_start) (local.get $option))
        (call $merit (local.get $habit) (local.get $option) (global.get $count) (global.get $decider)))
      (local.set $option (i32.add (local.get $option) (i32.const 1)))
      (br_if $merits (i32.lt_u (local.get $option) (local.get $options))))
    (local.set $option (i32.const 0))))
  (if (global.get $HAS_SECRETS) (then
    (global.set $chance (call $scramble (local.get $real)))
    (call $guess (local.get $phase) (local.get $start))))
  (global.set $source (global.get $FORESIGHT))
  (local.set $highest (f64.const -inf))
  ;; Every option meets the same luck, and it is not the luck that the race will have.
  (local.set $imagined (call $scramble (i64.xor (local.get $real) (i64.const -1))))
  (loop $options
    (global.set $chance (local.get $imagined))
    (i32.store (local.get $entry) (local.get $option))
    (local.set $worth (call $foresee (local.get $phase) (local.get $start)))
    ;; All the merit in the world is worth less than one of 36 rolls.
    (if (i32.load (local.get $habit)) (then
      (local.set $worth (f64.add (local.get $worth) (f64.mul (f64.const 4e-6)
        (f64.convert_i32_s (i32.load (call $word (global.get $merits_start) (local.get $option)))))))))
    (local.set $gain (f64.sub (local.get $worth) (local.get $highest)))
    (if (f64.gt (local.get $gain) (f64.const 1e-6))
      (then
        (local.set $highest (local.get $worth))
        (global.set $equals (i32.const 0))
        (call $list_as_best (local.get $option)))
      (else
        (if (i32.and (f64.gt (local.get $gain) (f64.const -1e-6)) (i32.lt_u (local.get $option) (global.get $count)))
          (then (call $list_as_best (local.get $option))))))
    (local.set $option (i32.add (local.get $option) (i32.const 1)))
    (br_if $options (i32.lt_u (local.get $option) (local.get $options))))
  (if (global.get $HAS_SECRETS) (then (call $own_up)))
  (global.set $chance (local.get $real))
  (i32.store (local.get $entry) (call $one_of_the_best)))

;; The decider's standing at the end of the phase, averaged over the next rolls.
(func $foresee (param $phase i32) (param $start i32) (result f64)
  (local $sum f64) (local $standing f64)
  (global.set $tape (global.get $future))
  (loop $rolls
    (call $copy_state (i32.const 0) (global.get $before_start))
    (global.set $tape_at (local.get $start))
    (drop (call $run (local.get $phase)))
    (local.set $standing (f64.convert_i32_s (call $standing (global.get $decider))))
    (if (i32.eq (global.get $tape) (global.get $future)) (then (return (local.get $standing))))
    (local.set $sum (f64.add (local.get $sum) (f64.div (local.get $standing) (f64.convert_i32_u (call $breadth)))))
    (br_if $rolls (call $next_branch (global.get $future))))
  (local.get $sum))

;; One in how many futures is the one on the tape.
(func $breadth (result i32)
  (local $entry i32) (local $product i32)
  (local.set $entry (global.get $future))
  (local.set $product (i32.const 1))
  (loop $more
    (if (i32.lt_u (local.get $entry) (global.get $tape)) (then
      (local.set $product (i32.mul (local.get $product) (i32.load offset=4 (local.get $entry))))
      (local.set $entry (i32.add (local.get $entry) (i32.const 8)))
      (br $more))))
  (local.get $product))
