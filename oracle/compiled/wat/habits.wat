;; Choices that pay only after the turn are made by the measured strength of cards. See search/pilot.py.
;;
;; The host writes four numbers for each site: its habit, or 0; the address of a table of strengths, if it offers cards
;; rather than racers; whether the module lists its candidates; and whether the pick is only kept, and moves nobody.
;; A strength is in thousandths.

(func $habit_at (param $site i32) (result i32)
  (i32.add (global.get $habits_start) (i32.shl (local.get $site) (i32.const 4))))

;; Rather than among the options that look equally good. In its own turn, a racer looks ahead before it picks another.
(func $decides_alone (param $habit i32) (param $decider i32) (result i32)
  (i32.or (i32.or (i32.ne (i32.load offset=4 (local.get $habit)) (i32.const 0))
                  (i32.eq (i32.load (local.get $habit)) (global.get $BY_LOT)))
          (i32.and (i32.load offset=12 (local.get $habit)) (i32.ne (local.get $decider) (call $active_racer)))))

;; Between -$TOP_MERIT and $TOP_MERIT. A racer's lead counts as much as its power.
(func $merit (param $habit i32) (param $option i32) (param $count i32) (param $decider i32) (result i32)
  (local $way i32) (local $value i32) (local $strength i32)
  (local.set $way (i32.load (local.get $habit)))
  (if (i32.eq (local.get $option) (local.get $count)) (then
    (return (select (global.get $TOP_MERIT) (i32.sub (i32.const 0) (global.get $TOP_MERIT))
      (i32.eq (local.get $way) (global.get $DECLINE))))))
  (if (i32.eq (local.get $way) (global.get $BY_LOT)) (then (return (i32.const 0))))
  (local.set $value (select (i32.load (call $word (global.get $candidates_start) (local.get $option))) (local.get $option)
    (i32.load offset=8 (local.get $habit))))
  (if (i32.load offset=4 (local.get $habit))
    (then (local.set $strength (i32.load offset=4 (call $word (i32.load offset=4 (local.get $habit)) (local.get $value)))))
    (else
      (if (i32.and (i32.eq (local.get $way) (global.get $ONESELF)) (i32.eq (local.get $value) (local.get $decider)))
        (then (return (global.get $TOP_MERIT))))
      (local.set $strength (i32.add
        (i32.load offset=4 (call $word (global.get $strengths_start) (call $power_of (local.get $value))))
        (i32.div_s (i32.mul (call $space (local.get $value)) (i32.const 1400)) (i32.add (global.get $FINISH) (i32.const 1)))))))
  (select (i32.sub (i32.const 0) (local.get $strength)) (local.get $strength) (i32.eq (local.get $way) (global.get $WEAKEST))))

;; The option of most merit, by lot among equals.
(func $by_habit (param $habit i32) (param $count i32) (param $optional i32) (param $decider i32) (result i32)
  (local $option i32) (local $merit i32) (local $highest i32)
  (local.set $highest (i32.const 0x80000000))
  (loop $options
    (local.set $merit (call $merit (local.get $habit) (local.get $option) (local.get $count) (local.get $decider)))
    (if (i32.gt_s (local.get $merit) (local.get $highest))
      (then (local.set $highest (local.get $merit)) (global.set $equals (i32.const 0))))
    (if (i32.eq (local.get $merit) (local.get $highest)) (then (call $list_as_best (local.get $option))))
    (local.set $option (i32.add (local.get $option) (i32.const 1)))
    (br_if $options (i32.lt_u (local.get $option) (i32.add (local.get $count) (local.get $optional)))))
  (call $one_of_the_best))
