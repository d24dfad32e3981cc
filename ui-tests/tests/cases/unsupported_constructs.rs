use cajeta::prelude::*;

#[kernel]
fn everything(out: &mut [f32]) {
    let double = |x: f32| x * 2.0;
    let text = "words";
    let list: Vec<f32> = vec![1.0];
    let letter: char;
    unsafe {}
    println!("here");
    my_macro!();
    fn inner() {}
    use std::f32::consts::*;
    #[cfg(debug_assertions)]
    let checked = true;
    out[0] = <f32 as Default>::default();
    out[1] = (twice)(1.0)(2.0);
}

#[device]
fn indirect(shape: &dyn Fn(), callback: fn(), number: impl Copy, pointer: *const f32) {}

#[device]
async fn later() {}

#[device]
enum Shape {
    Sphere(f32),
}

fn run(stream: &mut KernelStream, out: &mut KernelBuffer<f32>) {
    everything::launch(stream, 1, out).unwrap();
}

fn main() {}
