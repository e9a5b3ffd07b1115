;; How simulated players choose. They know the race vocabulary and no card.

(global $policy (export "policy") (mut i32) (i32.const 0))
;; The first entry of the tape that lies in the future of the player who is thinking.
(global $future (mut i32) (i32.const 0))

;; A choice made without thought. A player who looks ahead expects later options to be declined.
(func $habit (param $count i32) (param $optional i32) (result i32)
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

;; Puts the best option of the open question on the tape. Among equals it acts, and picks by lot.
(func $decide (param $phase i32) (param $start i32)
  (local $entry i32) (local $option i32) (local $best i32) (local $equals i32)
  (local $real i64) (local $gain f64) (local $highest f64) (local $worth f64)
  (local.set $entry (global.get $tape))
  (global.set $future (i32.add (local.get $entry) (i32.const 8)))
  (global.set $source (global.get $FORESIGHT))
  (local.set $highest (f64.const -inf))
  (local.set $real (global.get $chance))
  (loop $options
    ;; Every option meets the same luck, and it is not the luck that the race will have.
    (global.set $chance (call $scramble (i64.xor (local.get $real) (i64.const -1))))
    (i32.store (local.get $entry) (local.get $option))
    (local.set $worth (call $foresee (local.get $phase) (local.get $start)))
    (local.set $gain (f64.sub (local.get $worth) (local.get $highest)))
    (if (f64.gt (local.get $gain) (f64.const 1e-6))
      (then
        (local.set $highest (local.get $worth))
        (local.set $best (local.get $option))
        (local.set $equals (i32.const 1)))
      (else
        (if (i32.and (f64.gt (local.get $gain) (f64.const -1e-6)) (i32.lt_u (local.get $option) (global.get $count)))
          (then
            (local.set $equals (i32.add (local.get $equals) (i32.const 1)))
            (global.set $chance (call $scramble (i64.add (local.get $real) (i64.extend_i32_u (local.get $option)))))
            (if (i32.eqz (call $below (local.get $equals))) (then (local.set $best (local.get $option))))))))
    (local.set $option (i32.add (local.get $option) (i32.const 1)))
    (br_if $options (i32.lt_u (local.get $option) (i32.add (global.get $count) (global.get $optional)))))
  (i32.store (local.get $entry) (local.get $best))
  ;; The race moves on by one draw, or the next decision would meet the same lots.
  (global.set $chance (local.get $real))
  (drop (call $below (i32.const 1))))

;; The decider's standing at the end of the phase, averaged over the next rolls.
(func $foresee (param $phase i32) (param $start i32) (result f64)
  (local $sum f64)
  (global.set $tape (global.get $future))
  (loop $rolls
    (call $rewind (local.get $start))
    (drop (call $run (local.get $phase)))
    (local.set $sum (f64.add (local.get $sum)
      (f64.div (f64.convert_i32_s (call $standing (global.get $decider))) (f64.convert_i32_u (call $breadth)))))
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

;; The racer's lead over its rivals, added up.
(func $lead (param $racer i32) (result i32)
  (local $seat i32) (local $lead i32)
  (local.set $lead (i32.mul (call $progress (local.get $racer)) (global.get $seats)))
  (loop $more
    (local.set $lead (i32.sub (local.get $lead) (call $progress (local.get $seat))))
    (local.set $seat (i32.add (local.get $seat) (i32.const 1)))
    (br_if $more (i32.lt_u (local.get $seat) (global.get $seats))))
  (local.get $lead))
